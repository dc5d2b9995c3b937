import { expect, it } from 'vitest';
import { every, hz, ms, seconds } from '../../../src/index.ts';
import { simulate } from './simulated-host.ts';

function follow(clock, rate, options = {}) {
  const lateMs = [];
  let skipped = 0;
  const onTick = (tick) => {
    lateMs.push(tick.late.toMilliseconds());
    skipped += tick.skipped;
  };
  every(hz(rate), onTick, { clock, ...options });
  return { lateMs, skipped: () => skipped };
}

const heldMs = ({ spinMs, napMs, readMs }) => spinMs + napMs + readMs;
const onTime = (lateMs) => lateMs.filter((late) => late <= 0.002).length / lateMs.length;

it('never holds the thread for eco', () => {
  const { world, clock, spent } = simulate();
  const { lateMs } = follow(clock, 60, { precision: 'eco' });
  world.advance(seconds(1.001));
  expect(lateMs).toHaveLength(60);
  // One read of the clock in each pass.
  expect(heldMs(spent)).toBeCloseTo(0.06, 6);
});

it.each([0.05, 0.3, 0.7])(
  'learns a wake-up delay of %d ms, and holds for little more',
  (delayMs) => {
    const { world, clock, spent } = simulate({ alarmDelayMs: () => delayMs });
    const { lateMs } = follow(clock, 60);
    world.advance(seconds(20));
    const before = heldMs(spent);
    world.advance(seconds(10));
    expect(onTime(lateMs.slice(-600))).toBeGreaterThan(0.95);
    expect((heldMs(spent) - before) / 600).toBeLessThan(0.2);
  },
);

it('does not go on spinning after one slow wake-up', () => {
  const heldAfter = (stallMs) => {
    let alarms = 0;
    const { world, clock, spent } = simulate({
      alarmDelayMs: () => (++alarms === 600 ? stallMs : 0.2),
    });
    follow(clock, 60);
    world.advance(seconds(20));
    return heldMs(spent);
  };
  expect(heldAfter(500)).toBeLessThan(heldAfter(0.2) * 1.1);
});

it.each([
  ['balanced', 0.05, 1],
  ['exact', 0.5, 3],
])(
  'keeps %s within a share of %d and holds of %d ms, however many tickers run',
  (precision, share, holdMs) => {
    for (const [count, rate] of [
      [1, 60],
      [1, 2000],
      [20, 60],
      [300, 60],
    ]) {
      let alarms = 0;
      // Every fifth alarm is very late, which drives the margin to its ceiling.
      const { world, clock, spent } = simulate({
        alarmDelayMs: () => (++alarms % 5 === 0 ? 4 : 0.02),
      });
      for (let ticker = 0; ticker < count; ticker++) {
        follow(clock, rate, { precision, start: ms(((ticker / count) * 1000) / rate) });
      }
      world.advance(seconds(1));
      // The read with which each pass begins is no part of a hold.
      expect(heldMs(spent) - 0.001 * spent.alarms).toBeLessThan(1000 * share + 5 * holdMs);
      expect(spent.longestHoldMs).toBeLessThan(holdMs + 0.02);
    }
  },
);

it.each(['eco', 'balanced'])(
  'serves a crowd of %s tickers with shared wake-ups, skipping none',
  (precision) => {
    const { world, clock, spent } = simulate({ alarmDelayMs: () => 0.05 });
    const crowd = Array.from({ length: 1000 }, (_, ticker) =>
      follow(clock, 60, { precision, start: ms(ticker / 60) }),
    );
    world.advance(seconds(1));
    expect(spent.alarms).toBeLessThan(1100);
    expect(crowd.some(({ skipped }) => skipped() > 0)).toBe(false);
    expect(Math.max(...crowd.map(({ lateMs }) => Math.max(...lateMs)))).toBeLessThan(1.1);
  },
);

it('keeps an exact ticker on time beside a crowd', () => {
  const { world, clock } = simulate();
  for (let ticker = 0; ticker < 200; ticker++) follow(clock, 60, { start: ms(ticker / 12) });
  const { lateMs } = follow(clock, 50, { precision: 'exact' });
  world.advance(seconds(1));
  expect(onTime(lateMs)).toBe(1);
});
