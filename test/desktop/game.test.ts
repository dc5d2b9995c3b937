import { chromium } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { tool } from '../../scripts/tools/tool.ts';
import { openDrivenPage, serve } from './driven-page.ts';

// Text, since vitest would rewrite the import.
const WATCH = `import('./page.js').then((game) => {
  window.game = game;
  return () => structuredClone({
    ...game.world, step: game.loop.stepIndex, menu: document.querySelector('dialog').open,
  });
})`;
/** What the ship walks in one step. */
const STRIDE = 210 / 120;

let browser;
let server;
let game;
beforeAll(async () => {
  server = await serve('tsx examples/serve-page.ts electron');
  browser = await chromium.launch({ executablePath: tool('chromium'), args: ['--disable-gpu'] });
});
afterAll(() => Promise.all([browser?.close(), server?.stop()]));

const after = async (frames) => (await game.frames(frames)).at(-1);

let start;
beforeEach(async () => {
  game = await openDrivenPage(browser, server.address, WATCH);
  start = await after(30);
});

/** Puts a drone that far to the right of the ship. */
const placeDrone = (distance) =>
  game.page.evaluate((offset) => {
    const { player, drones } = window.game.world;
    drones.push({ ...player, x: player.x + offset });
  }, distance);

async function choose(label) {
  const focused = () => game.page.evaluate('document.activeElement.textContent');
  for (let tries = 0; tries < 4 && (await focused()) !== label; tries++)
    await game.press('ArrowDown');
  expect(await focused()).toBe(label);
  await game.press('Enter');
}

it('walks for as long as a key was down, though both events came before one frame', async () => {
  await game.down('ArrowRight', 4);
  await game.up('ArrowRight', 54);
  expect((await after(10)).player.x - start.player.x).toBeCloseTo(6 * STRIDE);
});

it('aims in slow motion, dashes on release, and stops for a hit', async () => {
  await placeDrone(150);
  await game.down('Space');
  const aimed = await after(4);
  expect((await after(20)).step - aimed.step).toBe(10);
  await game.up('Space');
  const dash = await game.frames(25);
  const hit = dash.find(({ score }) => score === 1);
  // 70 ms hold the step of the hit for four frames, or five.
  expect(dash.filter(({ step }) => step === hit.step).length).toBeOneOf([4, 5]);
  const end = dash.at(-1);
  expect(end).toMatchObject({ lives: 3, score: 1 });
  expect(end.player.x - start.player.x).toBeGreaterThan(195);
  expect((await after(10)).step - end.step).toBe(20);
});

it('keeps the keys of the menu out of play', async () => {
  await game.press('Escape');
  await game.press('ArrowDown');
  await game.press('Space');
  await game.down('ArrowUp');
  expect(await after(30)).toMatchObject({ step: start.step, menu: true });
  await choose('Resume');
  await game.repeat('ArrowUp');
  const played = await after(10);
  expect(played).toMatchObject({ player: start.player, menu: false });
  expect(played.step - start.step).toBe(20);
});

it('lets go of keys that were released in the menu, and does not dash for them', async () => {
  await game.down('ArrowRight');
  await game.down('Space');
  const paused = await after(10);
  await game.press('Escape');
  await game.repeat('Space');
  await game.up('Space');
  await game.up('ArrowRight');
  expect((await after(5)).menu).toBe(true);
  await game.press('Escape');
  const played = await after(10);
  expect(played.player.x).toBe(paused.player.x);
  expect(played.step - paused.step).toBe(20);
});

it('pauses, and forgets held keys, when the window loses the focus', async () => {
  await game.down('ArrowRight');
  const { player } = await after(5);
  await game.page.evaluate(() => dispatchEvent(new Event('blur')));
  expect((await after(5)).menu).toBe(true);
  await choose('Resume');
  expect((await after(10)).player.x).toBe(player.x);
});

it('goes on from a save as it did the first time, also after a restart of the page', async () => {
  await after(80);
  await game.press('Escape');
  await choose('Save');
  const first = await game.frames(90);
  expect(first.at(-1).spawned).toBeGreaterThan(first[0].spawned);
  const save = await game.page.evaluate('localStorage.save');

  game = await openDrivenPage(browser, server.address, WATCH);
  await game.page.evaluate((text) => localStorage.setItem('save', text), save);
  await game.press('Escape');
  await choose('Load');
  const again = await game.frames(90);
  // Frames may fall on other steps, so compare those on which both runs ended one.
  const shared = again.filter(({ step }) => first.some((frame) => frame.step === step));
  expect(shared.at(-1).spawned).toBe(first.at(-1).spawned);
  for (const frame of shared) expect(first).toContainEqual(frame);
});

it('slows down for a wound, ends after three, and starts anew', async () => {
  await placeDrone(5);
  const hurt = await after(3);
  expect(hurt.lives).toBe(2);
  expect((await after(20)).step - hurt.step).toBe(8);
  for (const _ of [1, 2]) {
    await after(40);
    await placeDrone(5);
    await after(3);
  }
  await game.press('Escape');
  expect(await game.page.locator('dialog').innerText()).toMatch(/^Game over\s+New game/);
  await choose('New game');
  expect(await after(1)).toMatchObject({
    lives: 3,
    drones: [],
    menu: false,
    step: expect.toBeOneOf([1, 2]),
  });
});

it('shows and hides the overlay, which goes on through a load', async () => {
  const overlay = game.page.locator('tickwright-overlay');
  await game.press('KeyF');
  await after(30);
  await game.press('Escape');
  await choose('New game');
  await after(150);
  await overlay.getByText('120 steps/s').waitFor();
  await game.press('KeyF');
  expect(await overlay.count()).toBe(0);
});
