import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { every, GameTime, hz, ManualClock, ms, seconds, sleep } from '../../../src/index.ts';

function ticking(period, options = {}, work = undefined) {
  const clock = new ManualClock();
  const seen = [];
  const starts = [];
  const onTick = (tick) => {
    seen.push(tick);
    starts.push(clock.now().toMilliseconds());
    return work?.(clock, tick);
  };
  return { clock, seen, starts, ticker: every(period, onTick, { clock, ...options }) };
}

describe('the schedule', () => {
  it('has 60 ticks in a second and 216,000 in an hour', () => {
    const { clock, seen } = ticking(hz(60));
    clock.advance(seconds(1));
    expect(seen).toHaveLength(60);
    clock.advance(seconds(3599));
    expect(seen).toHaveLength(216_000);
    expect(seen.at(-1)).toEqual({ index: 216_000, due: seconds(3600), late: ms(0), skipped: 0 });
  });

  it('is not shifted by time spent in the callback', () => {
    const { clock, starts } = ticking(ms(50), {}, (clock) => clock.jump(ms(20)));
    clock.advance(ms(150));
    expect(starts).toEqual([50, 100, 150]);
  });

  it('counts beats from start, in the future or the past', () => {
    const future = ticking(ms(10), { start: ms(103) });
    future.clock.advance(ms(125));
    expect(future.starts).toEqual([113, 123]);
    const past = ticking(ms(10), { start: ms(-25) });
    past.clock.advance(ms(5));
    expect(past.seen.map(({ index }) => index)).toEqual([2, 3]);
  });

  it('has no beat after MAX_VALUE', () => {
    const { clock, seen } = ticking(seconds(6e9));
    clock.advance(GameTime.MAX_VALUE);
    expect(seen.map(({ index }) => index)).toEqual([1]);
  });
});

describe('missed beats', () => {
  it.each([
    ['skip', [[3, 2, 5]], 40],
    [
      'burst',
      [
        [1, 0, 25],
        [2, 0, 15],
        [3, 0, 5],
      ],
      40,
    ],
    ['delay', [[1, 0, 25]], 45],
  ])('%s', (missed, expected, next) => {
    const { clock, seen, starts } = ticking(ms(10), { missed });
    clock.jump(ms(35));
    expect(seen.map((tick) => [tick.index, tick.skipped, tick.late.toMilliseconds()])).toEqual(
      expected,
    );
    clock.advance(ms(10));
    expect(starts.slice(expected.length)).toEqual([next]);
    expect(seen.at(-1)).toMatchObject({ index: expected.at(-1)[0] + 1, due: ms(next), skipped: 0 });
  });

  it('keeps the grid under delay while only one beat is due', () => {
    const { clock, starts } = ticking(ms(10), { missed: 'delay' });
    clock.jump(ms(19));
    clock.advance(ms(1));
    expect(starts).toEqual([19, 20]);
  });

  it('caps a burst at the newest 1,000 beats', () => {
    const { clock, seen } = ticking(ms(1), { missed: 'burst' });
    clock.jump(seconds(8 * 3600));
    expect(seen).toHaveLength(1000);
    expect(seen[0]).toMatchObject({ index: 28_799_001, skipped: 28_799_000 });
  });

  it('runs or counts every beat, whatever the stalls', () => {
    const moves = fc.array(fc.tuple(fc.constantFrom('advance', 'jump'), fc.nat(200_000)));
    const rates = fc.integer({ min: 1, max: 100_000 });
    const property = fc.property(
      rates,
      fc.constantFrom('skip', 'burst'),
      moves,
      (rate, missed, plan) => {
        const { clock, seen } = ticking(hz(rate, 100), { missed });
        for (const [move, span] of plan) clock[move](GameTime.fromMicroseconds(span));
        const beats = seen.reduce((total, { skipped }) => total + 1 + skipped, 0);
        expect(beats).toBe(hz(rate, 100).countAt(clock.now()));
        expect(seen.every(({ index, due }) => due.equals(hz(rate, 100).timeOf(index)))).toBe(true);
      },
    );
    fc.assert(property);
  });
});

describe('callbacks', () => {
  it('never overlap when they return promises', async () => {
    const { clock, seen, starts } = ticking(ms(10), {}, (clock) => sleep(ms(25), { clock }));
    await clock.advanceAsync(ms(60));
    expect(starts).toEqual([10, 35, 60]);
    expect(seen.map(({ skipped }) => skipped)).toEqual([0, 1, 2]);
  });

  it('go on after one throws', () => {
    const { clock, starts } = ticking(ms(10), {}, (_, { index }) => {
      throw new Error(`tick ${index}`);
    });
    expect(() => clock.advance(ms(30))).toThrow('tick 1');
    expect(starts).toEqual([10, 20, 30]);
  });
});

describe('stopping', () => {
  it('works from inside a burst', () => {
    const run = ticking(
      ms(10),
      { missed: 'burst' },
      (_, { index }) => index === 2 && run.ticker.stop(),
    );
    run.clock.jump(ms(100));
    expect(run.seen).toHaveLength(2);
  });

  it('settles done only after the last callback has', async () => {
    const { clock, ticker } = ticking(ms(10), {}, (clock) => sleep(ms(25), { clock }));
    await clock.advanceAsync(ms(10));
    ticker.stop();
    const doneAt = ticker.done.then(() => clock.now());
    await clock.advanceAsync(ms(100));
    expect(await doneAt).toEqual(ms(35));
  });

  it('follows disposal, an abort, and a signal that was aborted before', async () => {
    const controller = new AbortController();
    const disposed = ticking(ms(1));
    const runs = [
      disposed,
      ...[controller.signal, AbortSignal.abort()].map((signal) => ticking(ms(1), { signal })),
    ];
    disposed.ticker[Symbol.dispose]();
    controller.abort();
    for (const { clock, seen, ticker } of runs) {
      clock.advance(ms(5));
      await ticker.done;
      expect(seen).toEqual([]);
    }
  });
});

it.each([
  [() => every(16, () => {}), TypeError, 'use ms(16) or seconds(0.016), or hz(16)'],
  [() => every(ms(0), () => {}), RangeError, 'period must be at least 1 µs'],
  [() => every(hz(2e6), () => {}), RangeError, 'period must be at least 1 µs'],
  [() => every(ms(1)), TypeError, 'callback must be a function'],
  [() => every(ms(1), () => {}, { missed: 'drop' }), RangeError, 'skip, burst, delay'],
  [() => every(ms(1), () => {}, { start: 0 }), TypeError, 'start must be a GameTime'],
  [() => every(hz(1e6), () => {}, { start: GameTime.MIN_VALUE }), RangeError, 'start must be'],
])('refuses %s', (call, type, message) => {
  expect(call).toThrow(type);
  expect(call).toThrow(message);
});

it.each([
  ['skip', [2, 1, 0]],
  ['delay', [1, 0, 10]],
])('takes a tick that is exactly one period late as missing a beat, with %s', (missed, first) => {
  const clock = new ManualClock();
  const seen = [];
  const onTick = ({ index, skipped, late }) => seen.push([index, skipped, late.toMilliseconds()]);
  every(ms(10), onTick, { clock, missed });
  clock.jump(ms(20));
  expect(seen).toEqual([first]);
  clock.advance(ms(10));
  expect(seen).toHaveLength(2);
});
