import { expect, it } from 'vitest';
import { GameTime, hz, ms, seconds } from '../../../src/index.ts';
import { rig } from './rig.ts';

it('counts on from a timestamp that went back', () => {
  const { loop } = rig();
  const frames = [1000, 995, 1011].map((time) => loop.frame({ at: ms(time) }));
  expect(frames.map((frame) => frame.delta)).toEqual([0, 0, 16].map(ms));
  expect(frames.map((frame) => frame.alpha)).toEqual([0, 0, 16e6 / 16_666_667]);
  const { stats } = loop;
  const figures = [stats.fps, stats.averageFps, stats.recentFps(2), loop.fixedFps];
  expect([...figures, ...Object.values(stats.summary())].every(Number.isFinite)).toBe(true);
});

it('counts on from a clock that went back', () => {
  const { loop, after } = rig();
  loop.frame();
  expect([after(seconds(-60)).delta, after(ms(5)).delta]).toEqual([GameTime.ZERO, ms(5)]);
});

it('takes a given delta in any frame, and clamps it', () => {
  const { clock, loop, after } = rig({ fixedStep: ms(10) });
  expect(loop.frame({ delta: ms(10) }).steps).toBe(1);
  clock.jump(seconds(5));
  expect(loop.frame({ delta: seconds(1) }).delta).toEqual(ms(250));
  expect(after(ms(3)).delta).toEqual(ms(3));
  expect(loop.realTime).toEqual(ms(1013));
});

it('ignores targetFps, and leaves the loop stopped', () => {
  const { clock, loop, after, frames } = rig({ targetFps: 1 });
  loop.frame();
  expect(after(ms(1)).delta).toEqual(ms(1));
  clock.advance(seconds(5));
  expect([frames.length, loop.running]).toEqual([2, false]);
});

it('gives the statistics the real frame time and the time in callbacks', () => {
  const { clock, loop, after } = rig({ timeScale: 3, update: () => clock.jump(ms(100)) });
  loop.frame();
  after(ms(300));
  expect(loop.stats.summary()).toMatchObject({ frames: 1, maxMs: 400, load: 0.25 });
});

it.each([
  [20, 1],
  [40, 2],
])('a captureStep of %d ms gives %d steps of 20 ms in every frame', (captureMs, count) => {
  const { loop, after, overruns } = rig({ fixedStep: ms(20), captureStep: ms(captureMs) });
  expect(loop.frame().steps).toBe(0);
  const counts = [0, 3, 5000, -7, 21].map((span) => after(ms(span)).steps);
  expect(counts).toEqual(Array(5).fill(count));
  expect(loop.realTime).toEqual(ms(5024));
  expect(overruns).toEqual([]);
});

it('captures one step in each of 100,000 frames at the rate of the steps', () => {
  const { loop, frames } = rig({ captureStep: hz(60) });
  for (let frame = 0; frame <= 100_000; frame++) loop.frame();
  expect(frames.filter((frame) => frame.steps !== 1)).toEqual([frames[0]]);
  expect(loop.gameTime).toEqual(hz(60).timeOf(100_000));
});

it.each([ms(7), hz(60).timeOf(1), hz(60).timeOf(2)])(
  'captures whole periods, of one step each, from %s into a run',
  (start) => {
    const { loop } = rig();
    loop.frame({ delta: start });
    loop.captureStep = hz(60);
    for (let count = 0; count < 10; count++) {
      expect(loop.frame()).toMatchObject({ steps: 1, dt: expect.closeTo(1 / 60, 8) });
    }
  },
);

it('scales a captured frame, and goes back to the clock afterwards', () => {
  const { loop, after } = rig({ captureStep: seconds(1), timeScale: 0.5 });
  loop.frame();
  expect(after(seconds(9)).delta).toEqual(ms(500));
  loop.captureStep = null;
  expect(after(ms(10)).delta).toEqual(ms(5));
});
