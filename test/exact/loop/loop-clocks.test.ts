import { expect, it } from 'vitest';
import { every, GameLoop, hz, ManualClock, ms, seconds, sleep } from '../../../src/index.ts';
import { rig } from './rig.ts';

it.each([30, 144, 7])('a callback at 105 ms runs between steps 10 and 11 at %d FPS', (fps) => {
  const { clock, loop, steps } = rig({ fixedStep: ms(10), targetFps: fps });
  const seen: number[] = [];
  loop.gameClock.wakeAt(ms(105), () => seen.push(steps.length));
  loop.start();
  clock.advance(seconds(1));
  expect(seen).toEqual([10]);
});

it('shows the time of the step in a step, and the game time after them', () => {
  const seen: unknown[] = [];
  const note = () => void seen.push(loop.gameClock.now());
  const { loop } = rig({ fixedStep: ms(10), beginFrame: note, fixedUpdate: note, update: note });
  loop.frame({ delta: ms(25) });
  expect(seen).toEqual([0, 10, 20, 25].map(ms));
});

it('wakes at the same steps when there is no fixedUpdate', () => {
  const fixedTimes = (options) => {
    const loop = new GameLoop({ clock: new ManualClock(), fixedStep: ms(10), ...options });
    const seen: unknown[] = [];
    every(ms(35), () => seen.push(loop.fixedTime), { clock: loop.gameClock });
    expect(loop.frame({ delta: ms(145) }).steps).toBe(14);
    return seen;
  };
  expect(fixedTimes({})).toEqual([30, 60, 100, 130].map(ms));
  expect(fixedTimes({ fixedUpdate() {} })).toEqual(fixedTimes({}));
});

it('slows and pauses waits on gameClock, and not those on unscaledClock', async () => {
  const { clock, loop } = rig({ fixedStep: hz(100), timeScale: 0.5 });
  const woke = {};
  for (const name of ['gameClock', 'unscaledClock']) {
    void sleep(seconds(1), { clock: loop[name] }).then(() =>
      Object.assign(woke, { [name]: clock.now() }),
    );
  }
  loop.start();
  await clock.advanceAsync(ms(500));
  loop.pause();
  await clock.advanceAsync(seconds(3));
  loop.resume();
  await clock.advanceAsync(seconds(3));
  expect(woke).toEqual({ unscaledClock: seconds(1), gameClock: seconds(5) });
});

it('does not go back for the first steps of a shorter fixedStep', () => {
  const seen: unknown[] = [];
  const { loop } = rig({
    fixedStep: ms(100),
    fixedUpdate: () => void seen.push(loop.gameClock.now()),
  });
  loop.frame({ delta: ms(50) });
  loop.fixedStep = ms(20);
  loop.frame({ delta: ms(10) });
  expect(seen).toEqual([50, 50, 60].map(ms));
});

it('runs all that is due when a callback throws, and then stops the loop', () => {
  const { clock, loop, steps } = rig({ fixedStep: ms(10) });
  let ran = false;
  loop.gameClock.wakeAt(ms(15), () => {
    throw new Error('broken');
  });
  loop.gameClock.wakeAt(ms(16), () => {
    ran = true;
  });
  loop.start();
  expect(() => clock.advance(ms(50))).toThrow('broken');
  expect([ran, loop.running, steps.length]).toEqual([true, false, 1]);
});

it('runs no step after a callback has stopped the loop', () => {
  const { loop } = rig({ fixedStep: ms(10) });
  loop.gameClock.wakeAt(ms(25), () => loop.stop());
  expect(loop.frame({ delta: ms(50) }).steps).toBe(2);
  expect(loop.fixedTime).toEqual(ms(20));
});
