import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';

/** It ends by itself once this process has gone. */
const BUSY_LOOP = `for (;;) { for (let turn = 0; turn < 1e8; turn++); process.kill(${process.pid}, 0) }`;

/** Runs `work` beside this many busy processes for each core. */
export async function whileBusy<Result>(
  perCore: number,
  work: () => Promise<Result>,
): Promise<Result> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const load = Array.from({ length: perCore * availableParallelism() }, () =>
    spawn(process.execPath, ['-e', BUSY_LOOP], { stdio: 'ignore', env }),
  );
  try {
    return await work();
  } finally {
    for (const child of load) child.kill();
  }
}
