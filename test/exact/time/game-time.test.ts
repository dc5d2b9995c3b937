import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { GameTime, ms, seconds, sleep } from '../../../src/index.ts';

const { MAX_VALUE, MIN_VALUE, ZERO, fromTicks } = GameTime;
const tick = fromTicks(1n);

describe('conversions', () => {
  it('converts between units', () => {
    expect(ms(1500).toSeconds()).toBe(1.5);
    expect(seconds(0.02).ticks).toBe(20_000_000n);
    expect(GameTime.fromMicroseconds(250).toMilliseconds()).toBe(0.25);
  });

  it('rounds whole milliseconds to nearest, halves away from zero', () => {
    const times = [1_499_999n, 1_500_000n, -1_500_000n, MAX_VALUE.ticks].map(fromTicks);
    expect(times.map((time) => time.toWholeMilliseconds())).toEqual([1n, 2n, -2n, 9223372036855n]);
  });

  it.each([
    [0.5e-9, 1n],
    [-0.5e-9, -1n],
    [2.5e-9, 3n],
    [0.49e-9, 0n],
    [-0, 0n],
    [5e-324, 0n],
    [1.0000000005, 1_000_000_001n],
    [9_000_000_000.1, 9_000_000_000_100_000_000n],
  ])('takes seconds(%d) as written', (value, ticks) => {
    expect(seconds(value).ticks).toBe(ticks);
  });

  it.each([
    [0n, '0 ns'],
    [999n, '999 ns'],
    [1500n, '1.5 µs'],
    [16_666_667n, '16.667 ms'],
    [-16_050_000n, '-16.05 ms'],
    [999_999_600n, '1 s'],
    [MIN_VALUE.ticks, '-9223372036.855 s'],
  ])('shows %d ticks as %s, in console.log too', (ticks, text) => {
    expect(String(fromTicks(ticks))).toBe(text);
    expect(inspect(fromTicks(ticks))).toBe(text);
  });

  it('goes through JSON exactly', () => {
    for (const time of [MIN_VALUE, MAX_VALUE]) {
      expect(GameTime.fromJSON(JSON.parse(JSON.stringify(time)))).toEqual(time);
    }
  });

  it('opens the stored format, and still writes it', () => {
    const file = new URL('../../fixtures/game-time-v1.json', import.meta.url);
    const stored = JSON.parse(readFileSync(file, 'utf8'));
    const times = stored.map(GameTime.fromJSON);
    expect(times).toEqual([MIN_VALUE, ms(-1.5), ZERO, seconds(0.02), MAX_VALUE]);
    expect(JSON.parse(JSON.stringify(times))).toEqual(stored);
  });

  it.each(['', ' 1', '1.5', '0x10', '1e3', '1n', '9223372036854775808', '1'.repeat(1e6)])(
    'refuses damaged JSON %#',
    (json) => expect(() => GameTime.fromJSON(json)).toThrow(RangeError),
  );
});

describe('arithmetic', () => {
  it('keeps one tick beside 200 years', () => {
    const centuries = seconds(200 * 365.25 * 86_400);
    expect(centuries.add(tick).sub(centuries)).toEqual(tick);
  });

  it('truncates toward zero', () => {
    expect(ms(-7).quotient(ms(2))).toBe(-3n);
    expect(ms(-7).mod(ms(2))).toEqual(ms(-1));
    expect(fromTicks(-7n).div(2)).toEqual(fromTicks(-3n));
  });

  it('takes factors as written, over the whole range', () => {
    expect(fromTicks(5n).mul(0.3)).toEqual(fromTicks(2n));
    expect(MAX_VALUE.mul(0.1).ticks).toBe(922_337_203_685_477_581n);
    expect(ms(3).div(0.1)).toEqual(ms(30));
    expect(ms(3).div(-2n)).toEqual(ms(-1.5));
    expect(ms(3).ratio(ms(2))).toBe(1.5);
  });

  it('picks and clamps', () => {
    expect(GameTime.min(ms(2), ms(1), ms(3))).toEqual(ms(1));
    expect(GameTime.max(ms(2), ms(3), ms(1))).toEqual(ms(3));
    expect([0, 2, 9].map((n) => ms(n).clamp(ms(1), ms(3)))).toEqual([ms(1), ms(2), ms(3)]);
  });

  it('lets toEqual tell two times apart, and freezes only the constants', () => {
    expect(ms(1)).not.toEqual(ms(2));
    expect([ZERO, MIN_VALUE, MAX_VALUE, ms(1)].map(Object.isFrozen)).toEqual([
      true,
      true,
      true,
      false,
    ]);
  });
});

describe('refusals', () => {
  it.each([
    () => MAX_VALUE.add(tick),
    () => MIN_VALUE.sub(tick),
    () => MIN_VALUE.neg(),
    () => MIN_VALUE.abs(),
    () => MIN_VALUE.div(-1),
    () => MIN_VALUE.quotient(tick.neg()),
    () => tick.mul(1e300),
    () => tick.mul(Number.NaN),
    () => tick.div(0),
    () => tick.div(0n),
    () => tick.mod(ZERO),
    () => tick.quotient(ZERO),
    () => tick.ratio(ZERO),
    () => tick.clamp(ms(2), ms(1)),
    () => seconds(Number.NaN),
    () => seconds(1e10),
    () => ms(Number.POSITIVE_INFINITY),
    () => fromTicks(2n ** 63n),
  ])('%s is a RangeError', (call) => expect(call).toThrow(RangeError));

  it.each([
    [() => tick.add(5), 'other must be a GameTime: use ms(5) or seconds(0.005)'],
    [() => sleep(16), 'span must be a GameTime: use ms(16) or seconds(0.016)'],
    [() => ms(5) < 16, 'a.lt(b)'],
    [() => ms(5) - ms(2), 'a.sub(b)'],
    [() => ms(5) + ms(2), 'a.add(b)'],
    [() => tick.lt(5n), 'GameTime.fromTicks()'],
    [() => GameTime.max(tick, 3), 'must be a GameTime'],
    [() => tick.mul(tick), 'factor must be a number or a bigint'],
    [() => ms('16'), 'milliseconds must be a number'],
    [() => fromTicks(5), 'such as 1500n'],
    [() => GameTime.fromJSON(5), 'decimal string'],
    [() => new GameTime(5n), 'use ms()'],
  ])('%s is a TypeError that names the fix', (call, fix) => {
    expect(call).toThrow(TypeError);
    expect(call).toThrow(fix);
  });
});
