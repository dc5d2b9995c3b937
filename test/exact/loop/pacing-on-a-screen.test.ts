import { expect, it } from 'vitest';
import { GameTime, hz, ManualClock, ms, seconds } from '../../../src/index.ts';
import { FakeScreen } from './fake-screen.ts';
import { CountingClock, rig } from './rig.ts';

/** Starts a loop `phaseMs` after a refresh. */
function started(rate, options = {}, jitterMs = 0, phaseMs = 0) {
  const clock = new ManualClock();
  const screen = new FakeScreen(clock, hz(rate), jitterMs);
  const parts = rig({ clock, screen, ...options });
  clock.jump(ms(phaseMs));
  parts.loop.start();
  return { ...parts, screen };
}

const refreshesIn = (frames, rate) => frames.map((frame) => Math.round(frame.dt * rate));

it.each([{}, { targetFps: Infinity }, { targetFps: 500 }])('takes every refresh with %o', (set) => {
  const { screen, frames } = started(144, set);
  screen.refresh(144);
  expect(frames).toHaveLength(145);
});

it.each([
  [1, 60],
  [2, 30],
  [3, 20],
  [4, 15],
])('vsyncCount %d gives %d FPS, whatever targetFps says', (vsyncCount, fps) => {
  const { screen, loop, frames } = started(60, { vsyncCount, targetFps: 10 });
  screen.refresh(120);
  expect(frames).toHaveLength(2 * fps + 1);
  expect(loop.stats.fps).toBe(fps);
  expect(loop.refreshRate).toBeCloseTo(60, 4);
});

it('lets the default maxDelta cover two frames of a high vsyncCount', () => {
  const { screen, loop } = started(25, { vsyncCount: 4 });
  screen.refresh(25);
  expect(loop.maxDelta).toEqual(ms(320));
});

it('counts the refreshes that a slow frame hides', () => {
  let slow = false;
  const update = () => void (slow && clock.jump(ms(20)));
  const clock = new ManualClock();
  const screen = new FakeScreen(clock, hz(60));
  const { loop, frames } = rig({ clock, screen, vsyncCount: 2, update });
  loop.start();
  screen.refresh(60);
  slow = true;
  screen.refresh(600);
  expect(refreshesIn(frames.slice(-10), 60).every((count) => count === 2)).toBe(true);
  expect(frames.length).toBeGreaterThanOrEqual(330);
});

const phases = [0, 0.25, 0.49, 0.5, 0.51, 0.75];

it.each([60, 75, 90, 120, 144, 165, 240])('holds 60 FPS on a jittery %d Hz screen', (rate) => {
  for (const phase of phases) {
    const { screen, frames } = started(rate, { targetFps: 60 }, 0.2, (phase * 1000) / rate);
    screen.refresh(rate * 10);
    expect(Math.abs(frames.length - 1 - 600)).toBeLessThanOrEqual(1);
  }
});

it.each(phases)('paces 30 FPS evenly at 60 Hz, from %d of a refresh', (phase) => {
  const { screen, frames } = started(60, { targetFps: 30 }, 0.2, (phase * 1000) / 60);
  screen.refresh(600);
  expect(new Set(refreshesIn(frames.slice(3), 60))).toEqual(new Set([2]));
});

it('takes the refresh nearest each beat', () => {
  const { screen, frames } = started(144, { targetFps: 60 });
  screen.refresh(144);
  expect(frames.map((frame) => frame.time)).toEqual(
    Array.from({ length: 61 }, (_, beat) => hz(144).timeOf(Math.round(beat * 2.4))),
  );
});

it('misses no refresh of a screen just below the target', () => {
  const { screen, frames } = started(59.94, { targetFps: 60 }, 0.2);
  screen.refresh(6000);
  expect(frames).toHaveLength(6001);
});

it('runs no burst of frames after a stall', () => {
  const { clock, screen, frames } = started(120, { targetFps: 30 });
  screen.refresh(120);
  clock.jump(seconds(1));
  screen.refresh(120);
  frames.length = 0;
  screen.refresh(120);
  expect(refreshesIn(frames, 120)).toEqual(Array(30).fill(4));
});

it('measures the screen through jitter and missed refreshes', () => {
  const update = ({ index }) => void (index % 5 === 0 && parts.clock.jump(ms(20)));
  const parts = started(59.94, { update }, 1);
  expect(parts.loop.refreshRate).toBeNull();
  parts.screen.refresh(3600);
  expect(parts.loop.refreshRate).toBeCloseTo(59.94, 2);
});

it('follows a window to another monitor', () => {
  const { clock, loop, screen } = started(60);
  screen.refresh(600);
  const other = new FakeScreen(clock, hz(144));
  Object.assign(other, { requests: screen.requests });
  other.refresh(48);
  expect(loop.refreshRate).toBeCloseTo(144, 3);
});

it('moves between a screen and the clock while it runs, with one schedule', () => {
  const clock = new CountingClock();
  const screen = new FakeScreen(clock, hz(100));
  const { loop, frames } = rig({ clock, screen, fixedStep: ms(50) });
  const pending = () => [screen.requests.size, clock.pending.size];
  loop.start();
  screen.refresh(100);
  loop.screen = null;
  expect([...pending(), loop.refreshRate]).toEqual([0, 1, null]);
  screen.refresh(100);
  loop.screen = screen;
  expect(pending()).toEqual([1, 0]);
  screen.refresh(100);
  expect(frames).toHaveLength(1 + 100 + 20 + 100);
  expect(loop.gameTime).toEqual(seconds(3));
  loop.stop();
  expect(pending()).toEqual([0, 0]);
});

it('ignores a request that the screen failed to cancel', () => {
  const { screen, loop, frames } = started(60);
  screen.cancel = () => {};
  loop.stop();
  loop.start();
  screen.refresh(3);
  expect(frames).toHaveLength(5);
});

it('refuses a screen that calls back at once', () => {
  const { loop } = rig({ screen: { request: (callback) => callback(), cancel() {} } });
  expect(() => loop.start()).toThrow(/screen.request must call back later/);
  expect(loop.running).toBe(false);
});

it.each([
  [144, 2, 1, 30],
  [144, 0, 1, 60],
  [120, 2, 5, 30],
])(
  'finds 60 Hz after %d Hz under frames of 10 ms, with vsyncCount %d, in %d s',
  (rate, vsyncCount, span, fps) => {
    let work = GameTime.ZERO;
    const { clock, loop, screen, frames } = started(rate, {
      vsyncCount,
      update: () => void (work.ticks && clock.jump(work)),
    });
    screen.refresh(rate);
    work = ms(10);
    screen.refresh(rate);
    const other = Object.assign(new FakeScreen(clock, hz(60)), { requests: screen.requests });
    other.refresh(60 * span);
    frames.length = 0;
    other.refresh(120);
    expect([Math.round(loop.refreshRate), frames.length]).toEqual([60, 2 * fps]);
  },
);

it('checks a screen that slow frames hide ever more rarely', () => {
  let work = GameTime.ZERO;
  const { clock, screen, frames } = started(60, {
    vsyncCount: 2,
    update: () => void (work.ticks && clock.jump(work)),
  });
  screen.refresh(60);
  work = ms(20);
  screen.refresh(60 * 300);
  expect(refreshesIn(frames, 60).filter((count) => count > 2)).toHaveLength(7);
});

it.each([
  [60, 10, true],
  [60, 10, false],
  [144, 10, false],
  [60, 15.625, true],
])(
  'measures %d Hz on a clock that moves in steps of %d ms; timestamps: %s',
  (rate, grainMs, stamped) => {
    const fine = new ManualClock();
    const screen = new FakeScreen(fine, hz(rate));
    const { loop } = rig({
      clock: { now: () => fine.now().sub(fine.now().mod(ms(grainMs))), wakeAt() {} },
      screen: {
        request: (callback) => screen.request(stamped ? callback : () => callback()),
        cancel() {},
      },
    });
    loop.start();
    screen.refresh(rate * 5);
    expect(loop.refreshRate).toBeCloseTo(rate, 0);
  },
);

it('runs a frame at the next refresh when its clock is set back', () => {
  const { clock, screen, frames } = started(60, { targetFps: 30 });
  screen.refresh(60);
  clock.jump(seconds(-60));
  Object.assign(new FakeScreen(clock, hz(60)), { requests: screen.requests }).refresh(59);
  expect(frames).toHaveLength(61);
});
