import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { chromium } from 'playwright-core';
import * as vite from 'vite';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { tool } from '../../scripts/tools/tool.ts';
import { emptyFolder, installProject, pack } from './consumer.ts';
import { expectPlayed } from './expect-played.ts';

let root;
let browser;
beforeAll(async () => {
  ({ cwd: root } = await installProject(await pack()));
  browser = await chromium.launch({ executablePath: tool('chromium'), args: ['--disable-gpu'] });
});
afterAll(() => browser?.close());

async function withEsbuild(entry) {
  const options = { entryPoints: [join(root, entry)], bundle: true, format: 'esm', write: false };
  return (await esbuild.build(options)).outputFiles[0].text;
}

async function withVite(entry) {
  const outDir = emptyFolder();
  const rollupOptions = { input: join(root, entry), output: { entryFileNames: 'page.js' } };
  await vite.build({
    root,
    configFile: false,
    logLevel: 'error',
    build: { outDir, rollupOptions },
  });
  return readFileSync(join(outDir, 'page.js'), 'utf8');
}

/** What the module logs first, as JSON. */
async function runInPage(content, setup = '') {
  const page = await browser.newPage();
  const logged = new Promise((resolve, reject) => {
    page.on('console', (message) => resolve(message.text()));
    page.on('pageerror', reject);
  });
  await page.evaluate(setup);
  const [text] = await Promise.all([logged, page.addScriptTag({ type: 'module', content })]);
  await page.close();
  return JSON.parse(text);
}

describe.each([
  ['esbuild', withEsbuild],
  ['Vite', withVite],
])('in Chromium, bundled by %s', (_, bundle) => {
  it.each([
    ['no process', ''],
    ['a process without hrtime', 'window.process = { env: {}, versions: {}, platform: "linux" }'],
  ])('waits never early and without drift, with %s', async (_, setup) => {
    const report = await runInPage(await bundle('game.mjs'), setup);
    expectPlayed(report, { native: false, source: 'performance' });
  });

  it('reads the same clock as performance.now()', async () => {
    const readings = await runInPage(await bundle('read-clock.mjs'));
    expect(readings.at(-1)).toBeGreaterThan(readings[0]);
    // now() rounds to a tick, which is a millionth of a millisecond.
    const stepsBack = readings.filter((ms, at) => ms < readings[at - 1] - 1e-6);
    expect(stepsBack).toEqual([]);
  });
});
