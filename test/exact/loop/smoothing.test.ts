import { expect, it } from 'vitest';
import { GameLoop, GameTime, hz, ManualClock, ms, seconds } from '../../../src/index.ts';
import { FakeScreen } from './fake-screen.ts';
import { rig, runAt } from './rig.ts';

it.each([
  [59.94, 3600],
  [144, 300],
])('vsync smoothing steadies a %d Hz screen with 1 ms of jitter for %d s', (rate, span) => {
  const clock = new ManualClock();
  const screen = new FakeScreen(clock, hz(rate), 1);
  let unsteadiness = 0;
  let gap = 0;
  const loop = new GameLoop({
    clock,
    screen,
    smoothing: 'vsync',
    update({ index, dt, time }) {
      if (index > 200) unsteadiness = Math.max(unsteadiness, Math.abs(dt * rate - 1));
      gap = Math.max(gap, time.sub(clock.now()).abs().toSeconds());
    },
  });
  loop.start();
  screen.refresh(rate * span);
  expect(loop.stats.summary().maxMs).toBeGreaterThan(1000 / rate + 1.5);
  expect(unsteadiness).toBeLessThan(0.005);
  expect(gap).toBeLessThan(1 / rate);
});

it('snaps a missed refresh to two periods, also in frames run by a host', () => {
  const { loop, after } = rig({ smoothing: 'vsync' });
  loop.frame();
  runAt(hz(100), 32, after);
  expect([21, 9.5, 9.5].map((span) => after(ms(span)).delta)).toEqual([20, 10, 10].map(ms));
});

it('keeps up with frames that fit no whole number of refreshes', () => {
  const { loop, after } = rig({ smoothing: 'vsync' });
  loop.frame();
  runAt(hz(100), 32, after);
  for (let frame = 0; frame < 1000; frame++) {
    after(ms(frame % 3 ? 14 : 10));
    expect(loop.gameTime.sub(loop.realTime).abs().lt(ms(14))).toBe(true);
  }
});

it('an average of 4 spreads a frame of 80 ms, and is never ahead', () => {
  const { loop, after } = rig({ smoothing: { average: 4 } });
  loop.frame();
  const deltas = [16, 16, 16, 16, 80, 16, 16, 16, 16].map((span) => {
    const { delta } = after(ms(span));
    expect(loop.gameTime.lte(loop.realTime)).toBe(true);
    return delta;
  });
  expect(deltas).toEqual([4, 8, 12, 16, 32, 32, 32, 32, 16].map(ms));
});

it('pays what it owes when it is turned off', () => {
  const { loop, after } = rig({ smoothing: { average: 4 } });
  loop.frame();
  after(ms(40));
  loop.smoothing = 'none';
  expect(after(ms(10)).delta).toEqual(ms(40));
  expect(loop.gameTime).toEqual(loop.realTime);
});

it('gives the first frame after a restart no time, and pays afterwards', () => {
  const { loop, after } = rig({ smoothing: { average: 2 } });
  loop.frame();
  after(ms(40));
  loop.stop();
  expect([after(seconds(1)).delta, after(ms(10)).delta]).toEqual([GameTime.ZERO, ms(25)]);
});

it('is not changed through the object that was passed', () => {
  const smoothing = { average: 2 };
  const { loop } = rig({ smoothing });
  smoothing.average = -1;
  expect(loop.smoothing).toEqual({ average: 2 });
});

it('stops snapping while the refresh is uneven, and starts again when it is even', () => {
  const { loop, after } = rig({ smoothing: 'vsync' });
  let random = 7;
  const next = () => {
    random = (random * 48271) % 2147483647;
    return random / 2147483647;
  };
  loop.frame();
  const errors = Array.from({ length: 5000 }, () => {
    const span = ms(9 + 5 * next());
    return Math.abs(after(span).delta.ratio(span) - 1);
  });
  expect(Math.max(...errors)).toBeLessThan(0.5);
  expect(errors.filter((error) => error === 0).length).toBeGreaterThan(4500);
  runAt(hz(100), 300, after);
  expect(after(ms(10.5)).dt).toBeCloseTo(0.01, 4);
});
