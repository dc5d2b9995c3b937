import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { tool } from '../scripts/tools/tool.ts';
import { BUILT, runProgram } from './run-program.ts';
import { seededRandom, type Task } from './task.ts';

const OFFSET_FILE = resolve(BUILT, 'wall-clock-offset');
const OFFSETS = ['-1d', '+400d', '-3600', '+0'];

function moveWallClock(offset: string): void {
  // In one step, because the library reads the file at any moment.
  writeFileSync(`${OFFSET_FILE}.new`, offset);
  renameSync(`${OFFSET_FILE}.new`, OFFSET_FILE);
}

/** The library is preloaded directly: the faketime command would get the signals meant for Node. */
function faketimeSettings(): NodeJS.ProcessEnv {
  const ask = ['-m', '-f', '+0', 'printenv', 'LD_PRELOAD'];
  return {
    LD_PRELOAD: execFileSync(tool('faketime'), ask, { encoding: 'utf8' }).trim(),
    FAKETIME_TIMESTAMP_FILE: OFFSET_FILE,
    FAKETIME_CACHE_DURATION: '1',
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
  };
}

/** Runs programs/soak.ts on loaded cores, while stopping it and moving its wall clock. */
export async function soak(task: Task): Promise<void> {
  const random = seededRandom(task.seed);
  moveWallClock('+0');
  const { child, finished } = runProgram('soak', task, [], faketimeSettings());
  // Each ends by itself too, in case this process is killed.
  const burn = 'while (process.uptime() < 700);';
  const load = Array.from({ length: availableParallelism() }, () =>
    spawn(process.execPath, ['-e', burn]),
  );

  async function disturb(): Promise<void> {
    await once(child, 'message');
    for (let round = 0; child.exitCode === null && child.signalCode === null; round++) {
      moveWallClock(OFFSETS[round % OFFSETS.length] as string);
      await setTimeout(1500 + random() * (task.quick ? 1000 : 10_000));
      child.kill('SIGSTOP');
      await setTimeout(random() ** 2 * (task.quick ? 1000 : 3000));
      child.kill('SIGCONT');
    }
  }

  void disturb();
  try {
    await finished;
  } finally {
    for (const burner of load) burner.kill();
  }
}
