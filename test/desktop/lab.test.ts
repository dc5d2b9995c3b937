import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, it } from 'vitest';
import { buildLab } from '../../examples/lab/build.ts';
import { tool } from '../../scripts/tools/tool.ts';
import { emptyFolder } from '../platforms/consumer.ts';

const folder = emptyFolder();
let browser;
let page;
let errors;

beforeAll(async () => {
  await buildLab(folder);
  browser = await chromium.launch({ executablePath: tool('chromium'), args: ['--disable-gpu'] });
});
afterAll(() => browser?.close());

beforeEach(async () => {
  errors = [];
  page = await browser.newPage();
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(pathToFileURL(join(folder, 'index.html')).href);
});
afterEach(async () => {
  await page.close();
  expect(errors).toEqual([]);
});

/** All readouts of one moment, as numbers. */
async function readouts() {
  const rows = await page.$$eval('#readouts div', (cells) =>
    cells.map(({ children: [name, value] }) => [name.textContent, value.textContent]),
  );
  return Object.fromEntries(rows.map(([name, value]) => [name, Number.parseFloat(value)]));
}

/** The readouts after another `span` seconds of real time in the loop. */
async function after(span) {
  // Past readouts that were shown before the latest key.
  await page.waitForTimeout(300);
  const from = (await readouts())['Real time'];
  await expect
    .poll(async () => Math.abs((await readouts())['Real time'] - from), { timeout: 60_000 })
    .toBeGreaterThan(span);
  return readouts();
}

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

function expectStepsToMatch(shown, stepHz) {
  expect(shown['Steps taken']).toBeGreaterThan(0);
  // Times are shown to the millisecond.
  expect(Math.abs(shown['Steps taken'] + 0.5 - shown['Game time'] * stepHz)).toBeLessThan(
    0.5 + stepHz / 1000,
  );
}

it('takes the steps that the game time holds, at any step and scale', async () => {
  expectStepsToMatch(await after(0.5), 60);
  await press('s', 't', 'r');
  const shown = await after(0.5);
  expectStepsToMatch(shown, 120);
  expect(shown['Game time']).toBeCloseTo(shown['Unscaled time'] * 2, 2);
});

it.each([
  ['scale 0', () => page.getByLabel('Time scale').fill('0')],
  ['a pause', () => page.getByLabel('Pause').check()],
])('stops steps at %s, while frames and the HUD go on', async (_, stop) => {
  await stop();
  const before = await after(0.2);
  const later = await after(2.1);
  expect(later).toMatchObject({
    'Steps taken': before['Steps taken'],
    'Game time': before['Game time'],
    'Steps per second': 0,
  });
  expect(later.FPS).toBeGreaterThan(0);
  expect(later['HUD time']).toBeGreaterThan(before['HUD time']);
});

it('drops what a freeze takes beyond the clamp, and measures the key', async () => {
  await after(0.1);
  await press('z');
  const shown = await after(0.1);
  expect(shown['Dropped time']).toBeGreaterThanOrEqual(0.7);
  expect(shown['Key to frame end']).toBeGreaterThanOrEqual(999);
  expect(shown['Real time']).toBeCloseTo(shown['Unscaled time'] + shown['Dropped time'], 2);
});

it('keeps to a target frame rate', async () => {
  await press('f');
  expect((await after(2.1)).FPS).toBeLessThan(11.5);
});

it('lets game time fall behind in the capture and spiral presets', async () => {
  await page.getByRole('button', { name: 'Capture' }).click();
  const captured = await after(1);
  expectStepsToMatch(captured, 60);
  expect(captured['Game time']).toBeLessThan(captured['Real time'] / 2);
  expect(captured['Drawing per frame']).toBeGreaterThanOrEqual(50);
  await page.getByRole('button', { name: 'Spiral' }).click();
  await expect
    .poll(async () => (await readouts())['Dropped time'], { timeout: 60_000 })
    .toBeGreaterThan(0);
});

it('has a label and a working shortcut on every control', async () => {
  const inputs = await page.locator('#controls input').all();
  expect(inputs).toHaveLength(12);
  for (const input of inputs) {
    const state = () => input.evaluate((control) => [control.value, control.checked]);
    const key = await input.getAttribute('aria-keyshortcuts');
    const before = await state();
    expect(await input.evaluate((control) => control.labels.length)).toBe(1);
    await press(key.toLowerCase());
    expect(await state()).not.toEqual(before);
    await press(`Shift+${key}`);
    expect(await state()).toEqual(before);
  }
});

it('fits a small window without scrolling sideways', async () => {
  await page.setViewportSize({ width: 360, height: 600 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
});
