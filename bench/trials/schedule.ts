import { GameLoop, hz, ManualClock, ms, Schedule } from 'tickwright';
import { type Contenders, finishTrial, race } from '../inside-trial.ts';

/** Spans in no order, so that an event lands anywhere among the others. */
const SPANS = Array.from({ length: 4093 }, (_, index) => ms(1000 + ((index * 7919) % 60_000)));

/** Cancels an event and sets it again, among `count`. With `spread` 1 it is always the same key. */
function cancelAndSet(count: number, spread: number): (calls: number) => void {
  const schedule = new Schedule({ clock: new ManualClock() });
  const keys = Array.from({ length: count }, (_, index) => `key ${index}`);
  let turn = 0;
  const set = (key: string): void => schedule.after(key, SPANS[turn++ % SPANS.length] ?? ms(0));
  keys.forEach(set);
  return (calls: number): void => {
    for (let call = 0; call < calls; call++) {
      const key = keys[(turn * 7919) % spread] as string;
      schedule.cancel(key);
      set(key);
    }
  };
}

/** A `mixed` schedule has data and repeats. Plain cooldowns are the cheapest to clone. */
function saving(kind: 'cooldowns' | 'mixed'): Contenders {
  const loop = new GameLoop({ clock: new ManualClock() });
  const schedule = new Schedule({ clock: loop.gameClock });
  for (const [index, span] of SPANS.slice(0, 100).entries()) {
    const data = index % 2 === 0 ? { target: index, spell: 'fireball' } : undefined;
    if (kind === 'cooldowns') schedule.after(`key ${index}`, span);
    else if (index % 5 === 0) schedule.every(`key ${index}`, index % 10 === 0 ? span : hz(7), data);
    else schedule.after(`key ${index}`, span, data);
  }
  loop.step(30);
  const state = { loop: loop.snapshot(), schedule: schedule.snapshot() };
  return {
    [`snapshot and restore, ${kind}`](calls: number): void {
      for (let call = 0; call < calls; call++) {
        const saved = { loop: loop.snapshot(), schedule: schedule.snapshot() };
        loop.restore(saved.loop);
        schedule.restore(saved.schedule);
      }
    },
    [`structuredClone, ${kind}`](calls: number): void {
      for (let call = 0; call < calls; call++) structuredClone(state);
    },
  };
}

finishTrial({
  ...race({ ...saving('cooldowns'), ...saving('mixed') }, 100, 40),
  ...race(
    {
      '1,000 keys': cancelAndSet(1000, 1000),
      '1,000,000 keys': cancelAndSet(1_000_000, 1_000_000),
      'one key of 1,000': cancelAndSet(1000, 1),
      'one key of 1,000,000': cancelAndSet(1_000_000, 1),
    },
    20_000,
    15,
  ),
});
