import { runInNewContext } from 'node:vm';
import { transformSync } from 'esbuild';
import { expect, it } from 'vitest';
import { PAGE_BUNDLERS } from '../../scripts/tools/page-bundlers.ts';

const PARTS = [
  'GameLoop',
  'InputQueue',
  'FrameStats',
  'Profiler',
  'Timer',
  'LoopingTimer',
  'PeriodicTimer',
];

const bundle = (names) => PAGE_BUNDLERS.esbuild(names, { minify: false });
const classesIn = (text) =>
  Array.from(text.matchAll(/^var (\S+) = .*\bclass\b/gm), ([, name]) => name);

/** Runs a bundle where there is only the language, as in an AudioWorklet. Returns its exports. */
function importWith(globals, text) {
  const { code } = transformSync(text, { format: 'iife', globalName: 'exported' });
  return runInNewContext(`(() => { ${code}; return exported; })()`, globals);
}

it.each([
  ['{ now, sleep, every }', []],
  ['{ PeriodicTimer }', ['Timer', 'PeriodicTimer']],
  ['{ GameLoop }', ['GameLoop', 'FrameStats']],
  ['*', PARTS],
])('a bundle of %s holds %j and no other part', async (names, expected) => {
  const text = await bundle(names);
  expect(PARTS.filter((part) => classesIn(text).includes(part))).toEqual(expected);
  expect(text.includes('function compareSources')).toBe(names === '*');
});

it('leaves all waiting out of a bundle that only reads the time', async () => {
  const text = await bundle('{ now, nowMs }');
  expect(text).not.toMatch(/wakeAt\(|setTimeout|MessageChannel/);
  expect(importWith({ performance: { now: () => 1.5 } }, text).now().ticks).toBe(1_500_000n);
});

it('touches no global in a bundle of time and rates', async () => {
  expect(await bundle('{ hz, seconds }')).not.toMatch(/globalThis|performance|setTimeout/);
});

it('can all be imported where there are no timers, and says so when one is needed', async () => {
  const globals = {};
  const { hz, now, seconds } = importWith(globals, await bundle('*'));
  expect(Object.keys(globals)).toEqual([]);
  expect(hz(48_000).countAt(seconds(2))).toBe(96_000);
  expect(now).toThrow('there is no real performance.now here');
});
