import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { tool } from '../../scripts/tools/tool.ts';
import { emptyFolder, installProject, pack } from './consumer.ts';
import { jsonOf } from './execute.ts';

const HOUR_MS = 3_600_000;

let cwd;
let faketime;
beforeAll(async () => {
  ({ cwd } = await installProject(await pack()));
  // Without FAKETIME, the library takes its offset from a file, which the program can change.
  faketime = [tool('faketime'), '-m', '--exclude-monotonic', '-f', '+0', 'env', '-u', 'FAKETIME'];
});

it.each([
  ['the default source', true, {}],
  ['the OS clock', true, { TICKWRIGHT_SOURCE: 'monotonic' }],
  ['the fallback', false, { TICKWRIGHT_NATIVE: '0' }],
])('%s and a ticker on it ignore a wall clock set back a day', async (_, onAddon, settings) => {
  const offset = join(emptyFolder(), 'offset');
  writeFileSync(offset, '+0');
  const env = { ...settings, FAKETIME_TIMESTAMP_FILE: offset, FAKETIME_NO_CACHE: '1' };
  const command = [...faketime, process.execPath, 'set-wall-clock-back.cjs'];
  const { native, readings } = await jsonOf(command, { cwd, env });
  const [start, ...ticks] = readings;

  expect(native).toBe(onAddon);
  expect((ticks.at(-1).wallMs - start.wallMs) / HOUR_MS).toBeCloseTo(-24, 0);
  expect(ticks).toHaveLength(20);
  ticks.forEach((tick, before) => {
    expect(tick.dueMs - ticks[0].dueMs).toBeCloseTo(10 * before, 5);
    expect(tick.defaultMs).toBeGreaterThanOrEqual(tick.dueMs);
    expect(tick.defaultMs).toBeGreaterThanOrEqual(readings[before].defaultMs);
    expect(tick.defaultMs - start.defaultMs).toBeLessThan(HOUR_MS);
  });
});
