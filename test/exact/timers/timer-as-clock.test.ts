import { expect, it } from 'vitest';
import { every, GameTime, LoopingTimer, ms, seconds, sleep, Timer } from '../../../src/index.ts';
import { rig } from './rig.ts';

it('nests, and a stop reaches only the children', () => {
  const { clock, timer: parent } = rig(Timer, { scale: 0.5 });
  const child = new Timer({ clock: parent, scale: 0.5 });
  const sibling = new Timer({ clock });
  const after = (span) => {
    clock.advance(span);
    return [parent, child, sibling].map((timer) => timer.update());
  };
  after(GameTime.ZERO);
  expect(after(seconds(1))).toEqual([500, 250, 1000].map(ms));
  parent.stop();
  expect(after(seconds(1))).toEqual([0, 0, 1000].map(ms));
});

it('wakes a sleep of 2 s on a timer that loops every second and is scrubbed', async () => {
  const { timer, after } = rig(LoopingTimer);
  let woke;
  void sleep(seconds(2), { clock: timer }).then(() => {
    woke = timer.now();
  });
  for (let frame = 0; frame < 30; frame++) {
    if (frame === 5) timer.time = ms(900);
    after(ms(100));
    await Promise.resolve();
  }
  expect(woke).toEqual(seconds(2));
});

it('runs a ticker in its own time, and only in update()', () => {
  const { clock, timer } = rig(Timer, { scale: 2 });
  const seen: unknown[] = [];
  every(ms(100), (tick) => seen.push([tick.index, tick.late]), { clock: timer });
  clock.advance(ms(60));
  expect(seen).toEqual([]);
  timer.update();
  expect(seen).toEqual([[1, ms(20)]]);
});

it('runs all that is due, then throws the first error, and goes on', () => {
  const { timer, after } = rig(Timer);
  let ran = false;
  timer.wakeAt(ms(1), () => timer.update());
  timer.wakeAt(ms(2), () => {
    ran = true;
  });
  expect(() => after(ms(5))).toThrow('the timer is already updating');
  expect([ran, timer.delta, after(ms(1))]).toEqual([true, ms(5), ms(1)]);
});
