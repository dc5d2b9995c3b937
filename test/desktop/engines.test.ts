import { copyFileSync, cpSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { npmModules } from '../../scripts/tools/npm.ts';
import { tool } from '../../scripts/tools/tool.ts';
import { installProject, pack } from '../platforms/consumer.ts';
import { jsonOf, outputOf, succeed } from '../platforms/execute.ts';
import { openDrivenPage, openPage, REFRESH_MS, serve, WEBGL } from './driven-page.ts';

let cwd;
beforeAll(async () => {
  ({ cwd } = await installProject(await pack()));
  cpSync('examples/engines', cwd, { recursive: true });
  // The copy finds the engines one folder up.
  symlinkSync(npmModules('engines'), join(dirname(cwd), 'node_modules'));
});

it("the recipes type-check against the engines' own types", async () => {
  await succeed([resolve('node_modules/.bin/tsc')], { cwd });
});

// Each `watch` is text, since vitest would rewrite its import. `speed` is downward, `tweenSeconds`
// is the time that a tween's progress stands for, and `lit` is flipped by a timer every 500 ms.
const RECIPES = {
  three: {
    gravity: 10,
    jump: -8,
    watch: `import('./three.js').then(({ loop, body, cube, lamp }) => [loop, () => ({
      speed: -body.speed,
      drawnY: cube.position.y,
      tweenSeconds: [(4 * cube.rotation.y) / (2 * Math.PI)],
      lit: lamp.visible,
    })])`,
  },
  pixi: {
    gravity: 10,
    jump: -8,
    watch: `import('./pixi.js').then(({ loop, body, ball, cloud, lamp }) => [loop, () => ({
      speed: body.linvel().y,
      drawnY: ball.y,
      tweenSeconds: [(4 * cloud.x) / 560, lamp.rotation],
      lit: lamp.visible,
    })])`,
  },
  phaser: {
    gravity: 500,
    jump: -400,
    watch: `import('./phaser.js').then(async ({ play }) => {
      while (!play.lamp) await new Promise((done) => setTimeout(done, 10, window.refresh?.()));
      return [play.loop, () => ({
        speed: play.body.velocity.y,
        drawnY: play.ball.y,
        tweenSeconds: [(4 * (play.cloud.x - 40)) / 560],
        lit: play.lamp.visible,
      })];
    })`,
  },
};

describe('in Chromium', () => {
  let browser;
  let server;
  beforeAll(async () => {
    server = await serve('npm run pages', { cwd });
    browser = await chromium.launch({ executablePath: tool('chromium'), args: WEBGL });
  });
  afterAll(() => Promise.all([browser?.close(), server?.stop()]));

  describe.each(Object.keys(RECIPES))('the %s recipe', (name) => {
    const { gravity, jump, watch } = RECIPES[name];
    const address = () => `${server.address}/${name}.html`;
    const sampler = `${watch}.then(([loop, read]) => () => ({
      ...read(), step: loop.stepIndex, seconds: loop.gameTime.toSeconds(),
    }))`;
    const changes = (samples, key) =>
      samples.slice(1).map((next, i) => next[key] - samples[i][key]);
    /** The step in which a body in flight jumped, from the speed that gravity has added since. */
    const jumpStepOf = ({ speed, step }) => step + 1 - ((speed - jump) / gravity) * 60;

    it('runs one step in each on-time frame at 60 Hz', async () => {
      const { frames } = await openDrivenPage(browser, address(), sampler);
      await frames(40);
      expect(changes(await frames(201), 'step')).toEqual(Array(200).fill(1));
    });

    it('keeps bodies, tweens and timers on game time through a hit-stop, slow motion and a pause', async () => {
      const { frames, press } = await openDrivenPage(browser, address(), sampler);
      const before = await frames(60);
      await press('Space');
      const hit = await frames(12);
      await press('KeyS');
      const slow = await frames(40);
      await press('KeyP');
      const paused = await frames(30);
      await press('KeyP');
      const after = await frames(100);

      const flight = [...hit.slice(2), ...slow, ...paused, ...after];
      for (const sample of flight)
        expect(jumpStepOf(sample)).toBeCloseTo(Math.round(jumpStepOf(hit[2])), 2);
      const moving = [...before, ...flight].filter(({ seconds }) => seconds > 0);
      // A tween of Phaser's begins at the end of its first frame.
      const tweenStart = name === 'phaser' ? moving[0].seconds : 0;
      for (const { seconds, tweenSeconds, lit } of moving) {
        for (const tween of tweenSeconds) expect(tween).toBeCloseTo(seconds - tweenStart, 3);
        const blinks = seconds / 0.5;
        if (Math.abs(blinks - Math.round(blinks)) > 1e-4) expect(lit).toBe(blinks % 2 < 1);
      }
      // 80 ms are four frames and parts of their neighbours, or three and nearly all of two.
      expect(changes(hit, 'drawnY').filter((moved) => moved === 0).length).toBeOneOf([3, 4]);
      // The picture moves in every slow frame, though only each fourth has a step.
      expect(slow.at(-1).step - slow[3].step).toBe(9);
      expect(changes(slow, 'drawnY')).not.toContain(0);
      expect(paused).toEqual(Array(30).fill(slow.at(-1)));
      const playedMs = (12 + 40 + 100) * REFRESH_MS - 80 - 0.75 * 2000;
      expect(
        Math.abs((after.at(-1).seconds - before.at(-1).seconds) * 1000 - playedMs),
      ).toBeLessThan(2);
    });

    it('gives a key press to the one step in which it happened', async () => {
      const { frames, press } = await openDrivenPage(browser, address(), sampler);
      const { seconds, step } = (await frames(60)).at(-1);
      // In the middle of the fourth step from now.
      await press('Space', ((step + 3.5) / 60 - seconds) * 1000);
      expect(jumpStepOf((await frames(30)).at(-1))).toBeCloseTo(step + 4, 2);
    });

    it("jumps once for a key press, on the browser's own frames", async () => {
      const page = await openPage(browser, address());
      const hitStops = await page.evaluateHandle(`${watch}.then(([loop]) => {
        const steps = [];
        const scaleTime = loop.scaleTime.bind(loop);
        loop.scaleTime = (...args) => steps.push(loop.stepIndex) && scaleTime(...args);
        return () => ({ count: steps.length, stepsSince: loop.stepIndex - (steps[0] ?? Infinity) });
      })`);
      const read = () => hitStops.evaluate((sample) => sample());
      await page.keyboard.press('Space');
      await expect
        .poll(async () => (await read()).stepsSince, { timeout: 60_000 })
        .toBeGreaterThan(10);
      expect((await read()).count).toBe(1);
    });
  });

  it("shows the overlay over three.js's own loop", async () => {
    const page = await openPage(browser, `${server.address}/three.html`);
    await page
      .locator('tickwright-overlay')
      .getByText(/[1-9]\d* steps\/s/)
      .waitFor();
  });
});

describe('the Colyseus room', () => {
  // Colyseus needs Node 22, which also runs TypeScript.
  let bin;
  let options;
  beforeAll(() => {
    bin = dirname(tool('node-22'));
    options = { cwd, env: { PATH: `${bin}:/usr/bin:/bin` } };
  });

  it('runs one step for each input of the real client', async () => {
    const { address, stop } = await serve('npm run server 0', { cwd, bin });
    onTestFinished(stop);
    const said = await outputOf(['npm', 'run', 'client', address], options);
    const [, step] = /60 inputs led to x = 120\.0, by step (\d+)/.exec(said) ?? [];
    expect(Number(step), said).toBeGreaterThanOrEqual(60);
  });

  it("keeps the room's timers and stamps, and ends with its room and no other", async () => {
    copyFileSync(join(import.meta.dirname, 'colyseus-rooms.mjs'), join(cwd, 'rooms.mjs'));
    expect(await jsonOf(['node', 'rooms.mjs'], options)).toEqual({
      patchRate: 50,
      patchesStampedAfterTheirStep: 0,
      timerRan: true,
      crashed: { code: 4002, running: false },
      otherRoomWentOn: true,
      runningAfterLeave: false,
    });
  });
});
