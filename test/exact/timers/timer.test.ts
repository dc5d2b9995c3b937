import fc from 'fast-check';
import { expect, it } from 'vitest';
import { GameTime, ManualClock, ms, seconds, Timer } from '../../../src/index.ts';
import { rig } from './rig.ts';

const { ZERO } = GameTime;

it('starts counting at the first update', () => {
  const clock = new ManualClock();
  const timer = new Timer({ clock });
  clock.advance(seconds(5));
  timer.stop();
  timer.start();
  clock.advance(seconds(5));
  expect([timer.update(), timer.time, timer.running]).toEqual([ZERO, ZERO, true]);
});

it('holds its values between updates', () => {
  const { clock, timer, after } = rig(Timer);
  after(ms(16));
  clock.advance(seconds(1));
  expect([timer.time, timer.now(), timer.delta]).toEqual([ms(16), ms(16), ms(16)]);
});

it('scales', () => {
  const { timer, after } = rig(Timer);
  const deltas = [2, 0.5, 0].map((scale) => {
    timer.scale = scale;
    return after(ms(100));
  });
  expect(deltas).toEqual([200, 50, 0].map(ms));
});

it('leaves out the time that it was stopped', () => {
  const { clock, timer, after } = rig(Timer);
  timer.stop();
  expect([after(seconds(5)), timer.running]).toEqual([ZERO, false]);
  clock.advance(seconds(5));
  timer.start();
  expect(after(ms(16))).toEqual(ms(16));
});

it('loses nothing to a stop between two updates, nor to a second start or stop', () => {
  const { clock, timer, after } = rig(Timer);
  for (const action of ['start', 'stop', 'stop', 'start', 'start']) {
    clock.advance(ms(5));
    timer[action]();
  }
  expect(after(ms(1))).toEqual(ms(16));
});

it('carries the remainder over a million updates', () => {
  const { timer, after } = rig(Timer, { scale: 0.5 });
  const tick = GameTime.fromTicks(1n);
  for (let count = 0; count < 1e6; count++) after(tick);
  expect(timer.time.ticks).toBe(500_000n);
});

it('is the exact sum of its scaled spans, under any changes of scale', () => {
  const change = fc.tuple(fc.bigInt(0n, 10n ** 9n), fc.nat(99_999), fc.nat(6));
  fc.assert(
    fc.property(fc.array(change), (changes) => {
      const { timer, after } = rig(Timer);
      let millionths = 0n;
      for (const [span, digits, places] of changes) {
        timer.scale = Number(`${digits}e-${places}`);
        after(GameTime.fromTicks(span));
        millionths += span * BigInt(digits) * 10n ** BigInt(6 - places);
      }
      expect(timer.now().ticks).toBe(millionths / 1_000_000n);
    }),
  );
});

it('clamps to maxDelta before it scales', () => {
  const { timer, after } = rig(Timer, { maxDelta: ms(100), scale: 3 });
  expect(after(seconds(9))).toEqual(ms(300));
  timer.maxDelta = null;
  expect(after(seconds(9))).toEqual(seconds(27));
});

it('counts on from a clock that went back', () => {
  const { after } = rig(Timer);
  expect([after(ms(-5)), after(ms(16))]).toEqual([ZERO, ms(16)]);
});

it('scrubs without disturbing now()', () => {
  const { timer, after } = rig(Timer);
  after(ms(10));
  timer.time = seconds(-3);
  after(seconds(1));
  expect([timer.time, timer.now()]).toEqual([seconds(-2), ms(1010)]);
});

it('stays exact past 2^53 ticks, and refuses to pass the end of the range', () => {
  const { timer, after } = rig(Timer, { scale: 3 });
  after(GameTime.fromTicks(2n ** 61n + 1n));
  expect(() => after(GameTime.fromTicks(2n ** 61n))).toThrow(RangeError);
  expect([timer.time.ticks, timer.now().ticks]).toEqual(Array(2).fill(3n * 2n ** 61n + 3n));
});

it.each([
  ['scale', -1, RangeError],
  ['scale', Number.NaN, RangeError],
  ['scale', 1e7, RangeError],
  ['scale', '2', TypeError],
  ['maxDelta', 100, TypeError],
  ['maxDelta', ZERO, RangeError],
])('refuses a %s of %s', (name, value, kind) => {
  const { timer, after } = rig(Timer);
  expect(() => new Timer({ [name]: value })).toThrow(kind);
  expect(() => Object.assign(timer, { [name]: value })).toThrow(`${name} must be`);
  expect(after(seconds(1))).toEqual(seconds(1));
});

it('refuses a number as its time, and a clock as its options', () => {
  expect(() => Object.assign(new Timer(), { time: 5 })).toThrow('use ms(5)');
  expect(() => new Timer(new ManualClock() as any)).toThrow('{ clock, scale }');
});

it('keeps the time before a stop over an update while it is stopped', () => {
  const { clock, timer, after } = rig(Timer);
  clock.advance(ms(10));
  timer.stop();
  expect(after(ms(500))).toEqual(ZERO);
  timer.start();
  expect(after(ms(1))).toEqual(ms(11));
});

it('names the number that a clock gave for a time', () => {
  const clock: any = { now: () => 12.5, wakeAt() {} };
  expect(() => new Timer({ clock }).update()).toThrow(/now\(\).*got 12.5/);
});
