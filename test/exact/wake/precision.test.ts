import { expect, it } from 'vitest';
import { every, hz, ms, seconds } from '../../../src/index.ts';
import { Contention } from '../../../src/wake/contention.ts';
import { Sleeper } from '../../../src/wake/sleep-sync.ts';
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

const heldMs = ({ spinMs, napMs }) => spinMs + napMs;
const onTime = (lateMs) => lateMs.filter((late) => late <= 0.004).length / lateMs.length;

it('never holds the thread for eco', () => {
  const { world, clock, spent } = simulate();
  const { lateMs } = follow(clock, 60, { precision: 'eco' });
  world.advance(seconds(1.001));
  expect(lateMs).toHaveLength(60);
  expect(heldMs(spent)).toBe(0);
  expect(spent.reads / 60).toBeLessThan(8);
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
      expect(heldMs(spent)).toBeLessThan(1000 * share + 5 * holdMs);
      expect(spent.longestHoldMs).toBeLessThan(holdMs + 0.02);
    }
  },
);

it.each(['eco', 'balanced'])(
  'serves a crowd of %s tickers with shared wake-ups, skipping none',
  (precision) => {
    const { world, clock, spent } = simulate({ alarmDelayMs: () => 0.05, readCostMs: 0.00003 });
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

const stalled = (lateMs) => lateMs.filter((late) => late > 0.5).length / lateMs.length;

it.each(['balanced', 'exact'])(
  'stops holding for %s on busy cores, and starts again',
  (precision) => {
    const { world, clock, spent, machine } = simulate({ alarmDelayMs: () => 0.03 });
    const { lateMs } = follow(clock, 128, { precision });
    world.advance(seconds(2));
    expect(onTime(lateMs.splice(0))).toBe(1);

    machine.busy = true;
    const before = heldMs(spent);
    world.advance(seconds(30));
    expect(stalled(lateMs.splice(0))).toBeLessThan(0.04);
    expect(heldMs(spent) - before).toBeLessThan(before);

    machine.busy = false;
    world.advance(seconds(6));
    expect(onTime(lateMs.slice(-128))).toBe(1);
  },
);

it('goes on holding through the rare stalls of an idle machine', () => {
  let alarms = 0;
  const { world, clock } = simulate({ alarmDelayMs: () => (++alarms % 50 === 0 ? 3 : 0.05) });
  const { lateMs } = follow(clock, 60);
  world.advance(seconds(20));
  expect(onTime(lateMs)).toBeGreaterThan(0.97);
});

it.each(['balanced', 'exact'])(
  'takes no nap shorter than a coarse timer keeps, for %s',
  (precision) => {
    const { world, clock, spent } = simulate({ timerStepMs: 0.5, alarmDelayMs: () => 0.05 });
    const { lateMs } = follow(clock, 60, { precision });
    world.advance(seconds(20));
    expect(spent.shortestNapMs).toBeGreaterThanOrEqual(0.5);
    expect(onTime(lateMs.slice(-600))).toBeGreaterThan(0.93);
  },
);

it('is never early and still on time where a read costs a microsecond', () => {
  const { world, clock } = simulate({ readCostMs: 0.001 });
  const { lateMs } = follow(clock, 60);
  world.advance(seconds(5));
  expect(onTime(lateMs)).toBeGreaterThan(0.95);
});

it.each([0, 0.5])(
  'sleeps to the deadline, mostly blocked, on a timer that steps by %d ms',
  (timerStepMs) => {
    const { world, host, spent } = simulate({ timerStepMs });
    const sleeper = new Sleeper(host);
    const lateMs = [];
    world.wakeAt(ms(0), () => {
      for (let beat = 1; beat <= 300; beat++) {
        sleeper.sleepUntil(hz(60).timeOf(beat));
        lateMs.push(world.now().sub(hz(60).timeOf(beat)).toMilliseconds());
      }
    });
    world.advance(ms(0));
    expect(Math.min(...lateMs)).toBeGreaterThanOrEqual(0);
    expect(onTime(lateMs)).toBeGreaterThan(0.9);
    expect(spent.spinMs).toBeLessThan(5000 * 0.05);
  },
);

it('sets empty wake-ups after each tick while the cores are busy', () => {
  const { world, clock, alarm, machine } = simulate({ alarmDelayMs: () => 0.03 });
  every(hz(60), () => {}, { clock });
  const emptyWakeupsIn = (span) => {
    alarm.askedNs.length = 0;
    world.advance(span);
    return alarm.askedNs.filter((delayNs) => delayNs === 100_000).length;
  };
  expect(emptyWakeupsIn(seconds(1))).toBe(0);
  machine.busy = true;
  world.advance(seconds(1));
  expect(emptyWakeupsIn(seconds(1))).toBeGreaterThan(170);
});

it('holds again after three stalls, though a job of 1.5 ms follows each tick', () => {
  let stalls = 0;
  const { world, host, clock, spent } = simulate({ alarmDelayMs: () => (stalls-- > 0 ? 3 : 0.03) });
  const job = () => {
    spent.workMs += 1.5;
    world.jump(ms(1.5));
  };
  every(hz(60), () => host.nextTurn(job), { clock });
  const heldIn = (span) => {
    const before = heldMs(spent);
    world.advance(span);
    return heldMs(spent) - before;
  };
  stalls = 3;
  world.advance(ms(100));
  expect(heldIn(ms(500))).toBe(0);
  world.advance(seconds(1));
  expect(heldIn(ms(500))).toBeGreaterThan(0);
});

it('needs twice the calm after each relapse, up to 512 wake-ups, and forgets after as many', () => {
  const contention = new Contention();
  const calmNeeded = () => {
    for (const _ of [1, 2, 3]) contention.observe(2e6);
    let count = 0;
    for (; contention.busy; count++) contention.observe(0);
    return count;
  };
  expect(Array.from({ length: 5 }, calmNeeded)).toEqual([64, 128, 256, 512, 512]);
  for (let count = 0; count < 512; count++) contention.observe(0);
  expect(calmNeeded()).toBe(64);
});

it('charges a crowd for its wake-ups, also where they come too late to need a hold', () => {
  const { world, clock, spent } = simulate({ alarmDelayMs: () => 0.05, readCostMs: 0.00003 });
  for (let ticker = 0; ticker < 200; ticker++) follow(clock, 60, { start: ms(ticker / 12) });
  world.advance(seconds(1));
  // Of the 50 ms that holds may take in a second.
  expect(heldMs(spent)).toBeLessThan(15);
});
