import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { type BuildOptions, build } from 'esbuild';

/** Inside the package, so that 'tickwright' is the built one. */
export const BUILT = '.cache/bench';

export const FOR_NODE: BuildOptions = {
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  packages: 'external',
  // Not the repository's settings, which lead to src/.
  tsconfigRaw: {},
};

/** Trials are compiled ahead, so that no TypeScript loader runs beside what is measured. */
export async function buildTrials(): Promise<void> {
  await build({ ...FOR_NODE, entryPoints: ['bench/trials/*.ts'], outdir: BUILT });
}

/** A process of its own for each trial, so that no contender leaves anything to the next. */
export function startTrial(name: string, task: object, env: NodeJS.ProcessEnv = {}): ChildProcess {
  return fork(`${BUILT}/${name}.cjs`, [JSON.stringify(task)], {
    execArgv: ['--expose-gc'],
    env: { ...process.env, ...env },
  });
}

/** The trial's next message. */
export async function nextMessage<Message>(trial: ChildProcess): Promise<Message> {
  const [message] = await Promise.race([once(trial, 'message'), once(trial, 'disconnect')]);
  if (message === undefined) throw new Error(`${trial.spawnargs.join(' ')} gave no result`);
  return message;
}

export function runTrial<Result>(
  name: string,
  task: object = {},
  env: NodeJS.ProcessEnv = {},
): Promise<Result> {
  return nextMessage(startTrial(name, task, env));
}
