import { build } from 'esbuild';
import { expect, it } from 'vitest';

const PARTS = ['GameLoop', 'FrameStats', 'Profiler', 'Timer', 'LoopingTimer', 'PeriodicTimer'];

it.each([
  ['{ now, sleep, every }', []],
  ['{ PeriodicTimer }', ['Timer', 'PeriodicTimer']],
  ['{ GameLoop }', ['GameLoop', 'FrameStats']],
  ['*', PARTS],
])('a bundle of %s holds %j and no other part', async (names, expected) => {
  const { outputFiles } = await build({
    stdin: { contents: `export ${names} from 'tickwright/browser'`, resolveDir: '.' },
    // Not the repository's settings, which lead to src/.
    tsconfigRaw: {},
    bundle: true,
    format: 'esm',
    write: false,
  });
  const { text } = outputFiles[0];
  expect(PARTS.filter((part) => text.includes(`var ${part} = class`))).toEqual(expected);
  expect(text.includes('function compareSources')).toBe(names === '*');
});
