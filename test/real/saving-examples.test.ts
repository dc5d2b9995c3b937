import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';

async function run(name, args = [], keys = '') {
  const command = ['node_modules/tsx/dist/cli.mjs', `examples/${name}.ts`, ...args];
  const running = promisify(execFile)(process.execPath, command, { timeout: 100_000 });
  running.child.stdin.end(keys);
  return (await running).stdout.trim().split('\n');
}

it('a saved game goes on in a new process with its cooldowns pending', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'save-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'save.json');
  expect((await run('save-and-load', [file])).at(-1)).toBe(
    'saved at step 40: wave in 50 ms, cooldown in 210 ms, fireball in 85 ms',
  );
  writeFileSync(file, `\ufeff${readFileSync(file)}\r\n`);
  expect((await run('save-and-load', [file])).slice(0, 4)).toEqual([
    'after step 44: wave, 5 enemies',
    'after step 48: fireball, 3 enemies',
    'after step 59: wave, 7 enemies',
    'after step 60: cooldown, 7 enemies',
  ]);
});

it('a rollback of 8 steps ends where the input in time does', async () => {
  const [none, inTime, late] = (await run('rollback')).map((line) =>
    line
      .match(/x = (\S+), with (\d+) steps/)
      .slice(1)
      .map(Number),
  );
  expect(late).toEqual([inTime[0], 8]);
  expect(inTime).toEqual([expect.closeTo(none[0] + (6 * 9) / 60, 9), 0]);
});

it('the pause menu runs one step for each key', async () => {
  const paused = (await run('pause-menu', [], 'pssspq')).filter((line) => line.includes('s: step'));
  const indexes = paused.map((line) => Number(line.match(/step (\d+)/)[1]));
  expect(indexes.map((index) => index - indexes[0])).toEqual([0, 1, 2, 3]);
});
