import { expect, it } from 'vitest';
import { GameTime, hz, ms, seconds } from '../../../src/index.ts';
import { rig, ticks } from './rig.ts';

it('runs 25 steps after a suspend and accounts for the rest', () => {
  const { loop, after, overruns } = rig({ fixedStep: ms(10) });
  loop.frame();
  expect(after(seconds(8 * 3600)).steps).toBe(25);
  expect(after(ms(10)).steps).toBe(1);
  expect(loop.droppedTime).toEqual(seconds(8 * 3600 - 0.25));
  expect(overruns).toEqual([loop.droppedTime]);
  expect(loop.realTime).toEqual(seconds(8 * 3600 + 0.01));
});

it('does not spiral when steps take longer than they last', () => {
  const { clock, loop, frames, overruns } = rig({
    fixedStep: ms(10),
    fixedUpdate: () => clock.jump(ms(20)),
  });
  loop.start();
  clock.advance(seconds(10));
  expect(Math.max(...frames.map((frame) => frame.steps))).toBe(25);
  expect(overruns.at(-1)).toEqual(ms(250));
});

it('drops nothing at 2 FPS', () => {
  const { clock, loop, steps, overruns } = rig({ targetFps: 2, fixedStep: hz(2) });
  loop.start();
  clock.advance(seconds(10));
  expect(steps).toHaveLength(20);
  expect(overruns).toEqual([]);
});

it('lets the default maxDelta follow the frame period until one is set', () => {
  const { loop } = rig();
  expect(loop.maxDelta).toEqual(ms(250));
  loop.fixedStep = seconds(1);
  expect(loop.maxDelta).toEqual(seconds(2));
  loop.maxDelta = ms(50);
  loop.targetFps = 4;
  expect(loop.maxDelta).toEqual(ms(50));
  loop.maxDelta = null;
  expect(loop.maxDelta).toEqual(ms(500));
});

it('takes whole steps beyond maxSteps off the game time', () => {
  const { loop, after, overruns, steps } = rig({ fixedStep: ms(10), maxSteps: 3 });
  loop.frame();
  expect(after(ms(104))).toMatchObject({ steps: 3, time: ms(34), delta: ms(34), alpha: 0.4 });
  expect(loop.droppedSteps).toBe(7);
  expect(loop.droppedTime).toEqual(GameTime.ZERO);
  after(ms(30));
  expect(steps.at(-1)).toMatchObject({ index: 6, time: ms(60) });
  expect(overruns).toEqual([ms(70)]);
});

it('reports a frame that drops both time and steps once', () => {
  const { loop, after, overruns } = rig({ fixedStep: ms(10), maxSteps: 5 });
  loop.frame();
  after(seconds(1));
  expect(overruns).toEqual([ms(950)]);
});

it('leaves no step owed when what was left of a long step fills a short one', () => {
  const { loop, after } = rig({ maxSteps: 2 });
  loop.frame();
  const frame = after(hz(60).timeOf(4).sub(ticks(1)));
  expect(frame.steps).toBe(2);
  expect(frame.time).toEqual(ms(50).sub(ticks(1)));
});

it('never takes game time back when a shorter step meets maxSteps', () => {
  const { loop, after } = rig({ fixedStep: seconds(1), maxSteps: 5 });
  loop.frame();
  after(ms(900));
  loop.fixedStep = ms(10);
  expect(after(ms(4))).toMatchObject({ steps: 5, time: ms(904), alpha: 0.4 });
  expect(loop.droppedSteps).toBe(85);
});
