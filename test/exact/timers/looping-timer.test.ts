import { expect, it } from 'vitest';
import { GameTime, LoopingTimer, ms, seconds } from '../../../src/index.ts';
import { rig } from './rig.ts';

const range = { min: seconds(1), max: seconds(3) };

it('goes round once a second by default, and never shows the end', () => {
  const { timer, after } = rig(LoopingTimer);
  after(ms(999));
  expect([timer.time, timer.laps]).toEqual([ms(999), 0]);
  after(ms(1));
  expect([timer.time, timer.laps]).toEqual([GameTime.ZERO, 1]);
});

it('wraps a long step', () => {
  const { timer, after } = rig(LoopingTimer, range);
  expect([after(seconds(2.5)), timer.time, timer.laps]).toEqual([seconds(2.5), seconds(1.5), 1]);
  after(seconds(2e9));
  expect([timer.time, timer.laps]).toEqual([seconds(1.5), 1e9 + 1]);
});

it('drops a step longer than the range, and takes one as long', () => {
  const { timer, after } = rig(LoopingTimer, { ...range, longStep: 'drop' });
  expect([after(seconds(2.5)), timer.time, timer.now()]).toEqual([0, 1, 0].map(seconds));
  expect([after(seconds(2)), timer.time, timer.laps]).toEqual([seconds(2), seconds(1), 1]);
  timer.longStep = 'wrap';
  expect(after(seconds(5))).toEqual(seconds(5));
});

it('wraps a time or a range that is written, and counts no lap', () => {
  const { timer } = rig(LoopingTimer, range);
  const changes = [{ time: seconds(-1.5) }, { max: seconds(2) }, { min: seconds(1.6) }];
  expect(changes.map((change) => Object.assign(timer, change).time)).toEqual(
    [2.5, 1.5, 1.9].map(seconds),
  );
  expect([timer.laps, timer.now()]).toEqual([0, GameTime.ZERO]);
});

it('refuses an empty range and an unknown policy, and stays as it was', () => {
  const { timer } = rig(LoopingTimer, range);
  for (const bad of [{ min: seconds(3) }, { max: seconds(1) }, { max: 5 }, { longStep: 'skip' }]) {
    const message = /^(min|max|longStep) must be/;
    expect(() => rig(LoopingTimer, { ...range, ...bad })).toThrow(message);
    expect(() => Object.assign(timer, bad)).toThrow(message);
  }
  expect([timer.min, timer.max, timer.longStep]).toEqual([range.min, range.max, 'wrap']);
});
