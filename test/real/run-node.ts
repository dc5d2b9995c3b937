import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The environment of each back end. */
export const BACK_ENDS = [
  ['native', { TICKWRIGHT_NATIVE: '1' }],
  ['fallback', { TICKWRIGHT_NATIVE: '0' }],
];

/** Runs Node in the checkout, where 'tickwright' is the built package. A hang ends in SIGKILL. */
export function runNode(args, env = {}, command = process.execPath) {
  const options = {
    cwd: ROOT,
    env: { ...process.env, ...env },
    timeout: 100_000,
    killSignal: 'SIGKILL',
  };
  return new Promise((resolve) => {
    execFile(command, args, options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.signal ?? error.code) : 0, stdout, stderr }),
    );
  });
}

/** Runs CommonJS source that has the package's exports in scope. */
export function runScript(source, env = {}) {
  return runNode(['-e', `with (require('tickwright')) { ${source} }`], env);
}

/** The outcome of a clean run that logged these lines. */
export const printed = (...lines) => ({
  status: 0,
  stdout: lines.map((line) => `${line}\n`).join(''),
  stderr: '',
});
