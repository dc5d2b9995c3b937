import fc from 'fast-check';
import { expect, it } from 'vitest';
import { GameTime, ms } from '../../../src/index.ts';

const { fromTicks } = GameTime;
const [MIN, MAX] = [-(2n ** 63n), 2n ** 63n - 1n];
const anyTicks = fc.oneof(fc.bigInt(MIN, MAX), fc.bigInt(-(10n ** 10n), 10n ** 10n));
const notZero = anyTicks.filter((ticks) => ticks !== 0n);
const abs = (value) => (value < 0n ? -value : value);

function nearest(dividend, divisor) {
  const away = abs(dividend % divisor) * 2n >= divisor ? 1n : 0n;
  return dividend / divisor + (dividend < 0n ? -away : away);
}

function expectTicks(call, expected) {
  if (expected < MIN || expected > MAX) expect(call).toThrow(RangeError);
  else expect(call().ticks).toBe(expected);
}

it('adds, subtracts and compares as bigints do', () => {
  const property = fc.property(anyTicks, anyTicks, (a, b) => {
    const [x, y] = [fromTicks(a), fromTicks(b)];
    expectTicks(() => x.add(y), a + b);
    expectTicks(() => x.sub(y), a - b);
    expectTicks(() => x.neg(), -a);
    expectTicks(() => x.abs(), abs(a));
    expect([x.lt(y), x.lte(y), x.gt(y), x.gte(y)]).toEqual([a < b, a <= b, a > b, a >= b]);
    expect([x.equals(y), x.compare(y)]).toEqual([a === b, Math.sign(Number(a - b))]);
    expect([x.equals(fromTicks(a)), x.compare(x), x.lte(x), x.lt(x)]).toEqual([
      true,
      0,
      true,
      false,
    ]);
  });
  fc.assert(property);
});

it('multiplies and divides as bigints do', () => {
  const property = fc.property(anyTicks, notZero, (a, b) => {
    expectTicks(() => fromTicks(a).mul(b), a * b);
    expectTicks(() => fromTicks(a).div(b), a / b);
    expectTicks(() => fromTicks(a).mod(fromTicks(b)), a % b);
    expectTicks(() => ({ ticks: fromTicks(a).quotient(fromTicks(b)) }), a / b);
  });
  fc.assert(property);
});

it('scales by decimals exactly', () => {
  const property = fc.property(
    anyTicks,
    fc.integer({ min: 1 }),
    fc.nat(12),
    (a, digits, places) => {
      const factor = Number(`${digits}e-${places}`);
      const unit = 10n ** BigInt(places);
      expectTicks(() => fromTicks(a).mul(factor), nearest(a * BigInt(digits), unit));
      expectTicks(() => fromTicks(a).mul(-factor), nearest(-a * BigInt(digits), unit));
      expectTicks(() => fromTicks(a).div(factor), (a * unit) / BigInt(digits));
    },
  );
  fc.assert(property);
});

it('rounds any decimal of milliseconds to the nearest tick', () => {
  const property = fc.property(
    fc.bigInt(-(10n ** 15n), 10n ** 15n),
    fc.nat(9),
    (digits, places) => {
      const expected = nearest(digits * 1_000_000n, 10n ** BigInt(places));
      expectTicks(() => ms(Number(`${digits}e-${places}`)), expected);
    },
  );
  fc.assert(property, { numRuns: 2000 });
});

it('survives JSON and whole-millisecond rounding', () => {
  const property = fc.property(anyTicks, (a) => {
    expect(GameTime.fromJSON(fromTicks(a).toJSON()).ticks).toBe(a);
    expect(fromTicks(a).toWholeMilliseconds()).toBe(nearest(a, 1_000_000n));
  });
  fc.assert(property);
});

it('turns into the number that its bigint does', () => {
  const property = fc.property(anyTicks, (ticks) => {
    expect(fromTicks(ticks).toSeconds()).toBe(Number(ticks) / 1e9);
    expect(fromTicks(ticks).toMilliseconds()).toBe(Number(ticks) / 1e6);
  });
  const ties = [2n ** 53n + 1n, 2n ** 53n + 3n, -(2n ** 62n) - 512n];
  fc.assert(property, { examples: [MIN, MAX, -1n, 2n ** 31n, ...ties].map((ticks) => [ticks]) });
});
