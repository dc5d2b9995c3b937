// Runs the programs of the guides to inputs and to engines.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { tool } from '../../scripts/tools/tool.ts';
import { emptyFolder } from '../platforms/consumer.ts';
import { openDrivenPage, WEBGL } from './driven-page.ts';

let browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: tool('chromium'), args: WEBGL });
});
afterAll(() => browser?.close());

/** Opens the guide's nth sample. `read` is an expression in its scope, to sample after each frame. */
async function openSample(guide, index, read = 'document.body.textContent') {
  const text = readFileSync(`docs/guides/${guide}.md`, 'utf8');
  const [, code] = [...text.matchAll(/^```[jt]s\r?\n(.*?)^```/gms)][index];
  const folder = emptyFolder();
  await build({
    stdin: { contents: `${code}; window.read = () => ${read};`, loader: 'ts', resolveDir: '.' },
    outfile: join(folder, 'page.js'),
    bundle: true,
    tsconfigRaw: {},
  });
  const file = join(folder, 'index.html');
  writeFileSync(file, '<script defer src="page.js"></script>');
  const sample = await openDrivenPage(browser, pathToFileURL(file).href, 'window.read');
  return { ...sample, after: async (count) => (await sample.frames(count)).at(-1) };
}

it('the first program of inputs.md counts a tap once, and no key leaks or sticks in a pause', async () => {
  const { after, down, up, press } = await openSample('inputs', 0);
  await after(30);
  await press('Space');
  expect(await after(10)).toBe('x 0, punches 1');
  await down('ArrowRight', 8);
  await up('ArrowRight', 58);
  expect(await after(10)).toBe('x 3, punches 1');

  await down('ArrowRight');
  const paused = await after(10);
  await press('Escape');
  await press('Space');
  await up('ArrowRight');
  await after(5);
  await press('Escape');
  expect(await after(10)).toBe(paused);
});

it('the gamepad of inputs.md jumps once for a press, even one that no step saw', async () => {
  const { after, page } = await openSample(
    'inputs',
    1,
    '(window.loop = loop, document.body.textContent)',
  );
  const hold = (pressed) =>
    page.evaluate(`void (navigator.getGamepads = () => [{ buttons: [{ pressed: ${pressed} }] }])`);
  await hold(true);
  expect(await after(10)).toBe('jumps 1');
  await page.evaluate('loop.timeScale = 0');
  for (const pressed of [false, true, false]) {
    await hold(pressed);
    expect(await after(1)).toBe('jumps 1');
  }
  await page.evaluate('loop.timeScale = 1');
  expect(await after(10)).toBe('jumps 2');
});

it('the program of engines.md draws the cube at a radian a second', async () => {
  const { after } = await openSample(
    'engines',
    0,
    '[cube.rotation.y, renderer.info.render.triangles]',
  );
  const [from] = await after(30);
  expect(await after(30)).toEqual([expect.closeTo(from + 0.5, 2), 12]);
});
