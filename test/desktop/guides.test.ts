import { spawn } from 'node:child_process';
import { on } from 'node:events';
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { ELECTRON_VERSIONS, electronCommand } from '../../scripts/tools/electron-command.ts';
import { tool } from '../../scripts/tools/tool.ts';
import { blocksOf, saveFilesOf } from '../guide-files.ts';
import { installProject, pack } from '../platforms/consumer.ts';
import { succeed } from '../platforms/execute.ts';
import { runScenarios } from './run-scenario.ts';

const PATIENT = { timeout: 60_000 };
const [ELECTRON] = ELECTRON_VERSIONS;

let project;
beforeAll(async () => {
  ({ cwd: project } = await installProject(await pack()));
  // Installs the tools, which may take longer than a test may.
  electronCommand(ELECTRON, '');
  tool('chromium');
});

/** A folder with the guide's files, and its esbuild command, on a free port. */
function follow(guide) {
  const cwd = join(project, guide);
  saveFilesOf(guide, cwd);
  const commands = blocksOf(guide).flatMap(({ code }) => code.split('\n'));
  const command = commands.find((line) => line.startsWith('npx esbuild '));
  const flags = command.replace(':8000', ':0').split(' ').slice(2);
  return { cwd, esbuild: [resolve('node_modules/.bin/esbuild'), ...flags] };
}

async function serve({ cwd, esbuild: [command, ...flags] }) {
  const server = spawn(command, flags, { cwd });
  onTestFinished(() => server.kill());
  for await (const [data] of on(server.stderr, 'data')) {
    const [url] = /http:\/\/[\d.:]+/.exec(data) ?? [];
    if (url) return url;
  }
}

it('browser-game: the square runs, jumps at a tap, and pauses', async () => {
  const url = await serve(follow('browser-game'));
  const browser = await chromium.launch({
    executablePath: tool('chromium'),
    args: ['--disable-gpu'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.addInitScript(`{
    const { fillRect } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillRect = function (x, y, ...size) {
      const highest = Math.min(y, window.drawn?.highest ?? y);
      window.drawn = { x, y, highest, colour: this.fillStyle };
      fillRect.call(this, x, y, ...size);
    };
  }`);
  await page.goto(url);
  const drawn = () => page.evaluate('window.drawn');
  await expect.poll(drawn, PATIENT).toEqual({ x: 300, y: 320, highest: 320, colour: '#ffa500' });

  await page.keyboard.down('ArrowRight');
  await expect.poll(drawn, PATIENT).toMatchObject({ x: 600 });
  await page.keyboard.up('ArrowRight');

  await page.keyboard.press('Space');
  await page.waitForFunction('drawn.highest < 300 && drawn.y === 320', null, PATIENT);

  await page.keyboard.press('Escape');
  await page.keyboard.down('ArrowLeft');
  await page.waitForTimeout(300);
  await expect.poll(drawn, PATIENT).toMatchObject({ x: 600, colour: '#808080' });
  await page.keyboard.press('Escape');
  await expect.poll(drawn, PATIENT).toMatchObject({ x: 0, colour: '#ffa500' });
  expect(errors).toEqual([]);
});

it('electron: the hidden window keeps stepping, woken by the main process', async () => {
  const { cwd, esbuild } = follow('electron');
  await succeed(esbuild, { cwd });
  const env = {
    APP_MAIN: join(cwd, 'main.cjs'),
    HIDE: '1',
    READY: String(/, ([6-9]\d|\d{3,}) hidden/),
  };
  const run = await runScenarios(ELECTRON, join(import.meta.dirname, 'app/watch-app.cjs'), env);
  expect(run('text')).toMatch(/^\d+ steps, \d+ hidden; waker: main process$/);
});
