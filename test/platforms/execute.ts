import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Ends a hung program, which a test's own time limit would leave running. */
const LONGEST_RUN_MS = 600_000;

/** A user's shell has neither `npm run`'s settings nor the checkout's programs on PATH. */
function shellEnvironment() {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(npm_|NODE_ENV|INIT_CWD)/.test(name),
  );
  const PATH = process.env.PATH.split(':').filter((folder) => !folder.includes('node_modules'));
  return { ...Object.fromEntries(kept), PATH: PATH.join(':') };
}

/** Runs a command to its end. Output goes through files, because Node under Wine fails on a pipe. */
export async function execute([command, ...args], { cwd = undefined, env = {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tickwright-output-'));
  const paths = [join(folder, 'stdout'), join(folder, 'stderr')];
  const files = paths.map((path) => openSync(path, 'w'));
  try {
    const child = spawn(command, args, {
      cwd,
      env: { ...shellEnvironment(), ...env },
      stdio: ['ignore', ...files],
      timeout: LONGEST_RUN_MS,
    });
    const [code, signal] = await once(child, 'exit');
    const [stdout, stderr] = paths.map((path) => readFileSync(path, 'utf8'));
    return { status: code ?? signal, stdout, stderr };
  } finally {
    for (const file of files) closeSync(file);
    rmSync(folder, { recursive: true });
  }
}

/** If the command fails, so does the test, with all that it said. */
export async function succeed(command, options = {}) {
  const result = await execute(command, options);
  if (result.status === 0) return result;
  throw new Error(
    `${command.join(' ')} ended with ${result.status}\n${result.stdout}${result.stderr}`,
  );
}

export async function outputOf(command, options = {}) {
  return (await succeed(command, options)).stdout;
}

export async function jsonOf(command, options = {}) {
  return JSON.parse(await outputOf(command, options));
}
