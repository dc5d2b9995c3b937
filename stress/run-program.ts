import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Task } from './task.ts';

/** Inside the package, so that 'tickwright' is the built one. */
export const BUILT = '.cache/stress';
/** Twice the longest scenario: a hang is a failure too. */
const LONGEST_RUN_MS = 1_200_000;

export interface Program {
  readonly child: ChildProcess;
  /** Rejects unless it exits with 0. */
  readonly finished: Promise<void>;
}

/** `wrapper` is a command that runs Node in its turn. */
export function runProgram(
  name: string,
  task: Task,
  wrapper: string[] = [],
  env: NodeJS.ProcessEnv = {},
): Program {
  const node = [process.execPath, '--expose-gc', `${BUILT}/${name}.cjs`, JSON.stringify(task)];
  const [command = '', ...flags] = [...wrapper, ...node];
  const child = spawn(command, flags, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    timeout: LONGEST_RUN_MS,
    killSignal: 'SIGKILL',
  });
  const finished = once(child, 'exit').then(([code, signal]) => {
    if (code !== 0) throw new Error(`${name} ended with ${code ?? signal}`);
  });
  return { child, finished };
}
