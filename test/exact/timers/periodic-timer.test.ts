import fc from 'fast-check';
import { expect, it } from 'vitest';
import { GameTime, hz, ms, PeriodicTimer, seconds } from '../../../src/index.ts';
import { rig } from './rig.ts';

const stateOf = ({ event, events, phase }) => [event, events, phase];

it('counts the periods in a step', () => {
  const { timer, after } = rig(PeriodicTimer);
  after(seconds(3.25));
  expect(stateOf(timer)).toEqual([true, 3, ms(250)]);
  after(ms(10));
  expect(stateOf(timer)).toEqual([false, 0, ms(260)]);
  after(ms(740));
  expect(stateOf(timer)).toEqual([true, 1, GameTime.ZERO]);
  timer.stop();
  after(seconds(1));
  expect(stateOf(timer)).toEqual([false, 0, GameTime.ZERO]);
});

it('keeps to the beats of any rate, however time is cut', () => {
  const rates = fc.tuple(fc.integer({ min: 1, max: 60_000 }), fc.integer({ min: 1, max: 1001 }));
  const spans = fc.array(fc.oneof(fc.bigInt(0n, 10n ** 8n), fc.bigInt(0n, 10n ** 16n)));
  fc.assert(
    fc.property(rates, spans, ([beats, perSeconds], steps) => {
      const period = hz(beats, perSeconds);
      const { timer, after } = rig(PeriodicTimer, { period });
      let events = 0;
      for (const span of steps) {
        after(GameTime.fromTicks(span));
        events += timer.events;
        expect(events).toBe(period.countAt(timer.time));
        expect(timer.phase).toEqual(timer.time.sub(period.timeOf(events)));
      }
    }),
  );
});

it('counts a new period on from the latest event', () => {
  const { timer, after } = rig(PeriodicTimer);
  after(seconds(1.7));
  timer.period = ms(300);
  after(ms(10));
  expect([...stateOf(timer), timer.period]).toEqual([true, 2, ms(110), ms(300)]);
});

it.each([
  [0, 0],
  [7.25, 0.25],
  [-0.25, 0.75],
])('fires nothing for a scrub to %d s, and goes on from a phase of %d s', (time, phase) => {
  const { timer, after } = rig(PeriodicTimer);
  after(ms(600));
  timer.time = seconds(time);
  after(GameTime.ZERO);
  expect(stateOf(timer)).toEqual([false, 0, seconds(phase)]);
  after(seconds(1 - phase));
  expect(timer.events).toBe(1);
});

it.each([1000, GameTime.ZERO, hz(1e7), null])('refuses a period of %s', (period) => {
  const { timer } = rig(PeriodicTimer);
  expect(() => rig(PeriodicTimer, { period })).toThrow('period must be');
  expect(() => Object.assign(timer, { period })).toThrow('period must be');
  expect(timer.period).toEqual(seconds(1));
});
