import { AsyncLocalStorage } from 'node:async_hooks';
import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { GameTime, hz, ManualClock, ms, Schedule, seconds } from '../../../src/index.ts';

function rig(react: any = () => {}) {
  const clock = new ManualClock();
  const events: any[] = [];
  const schedule: Schedule = new Schedule({
    clock,
    onEvent(event) {
      events.push(event);
      react(event, schedule);
    },
  });
  return { clock, schedule, events, keys: () => events.map(({ key }) => key) };
}

const throughJson = (state) => JSON.parse(JSON.stringify(state));
const nested = (depth) => (depth === 0 ? 0 : [nested(depth - 1)]);

it('fires an event once, and forgets its key', () => {
  const { clock, schedule, events } = rig();
  schedule.after('fireball', seconds(8), { target: 3 });
  clock.advance(seconds(2));
  expect([schedule.remaining('fireball'), schedule.progress('fireball')]).toEqual([
    seconds(6),
    0.25,
  ]);
  clock.advance(seconds(60));
  expect(events).toEqual([{ key: 'fireball', data: { target: 3 }, due: seconds(8), count: 1 }]);
  expect([schedule.remaining('fireball'), schedule.progress('fireball'), schedule.keys()]).toEqual([
    null,
    null,
    [],
  ]);
});

it('repeats without drift, and once after a jump, with the count moved on', () => {
  const { clock, schedule, events } = rig();
  schedule.every('wave', hz(60));
  clock.advance(ms(50));
  clock.jump(ms(960));
  expect(events.map(({ count, due }) => [count, due])).toEqual(
    [1, 2, 3, 60].map((beat) => [beat, hz(60).timeOf(beat)]),
  );
  expect(schedule.progress('wave')).toBeCloseTo(0.6, 6);
});

it('replaces, cancels and clears, and keeps the order of equal deadlines', () => {
  const { clock, schedule, keys } = rig();
  for (const key of ['a', 'b', 'c', 'd', 'a']) schedule.after(key, ms(5));
  expect([schedule.cancel('c'), schedule.cancel('c')]).toEqual([true, false]);
  expect(schedule.keys()).toEqual(['b', 'd', 'a']);
  clock.advance(ms(5));
  schedule.every('e', ms(1));
  schedule[Symbol.dispose]();
  clock.advance(ms(5));
  expect(keys()).toEqual(['b', 'd', 'a']);
});

it('keeps what is pending while many other keys come and go', () => {
  const { clock, schedule, keys } = rig();
  schedule.after('kept', ms(1));
  for (let index = 0; index < 100; index++) {
    schedule.after(`${index}`, ms(1));
    schedule.cancel(`${index}`);
  }
  expect(schedule.keys()).toEqual(['kept']);
  clock.advance(ms(1));
  expect(keys()).toEqual(['kept']);
});

it('lets onEvent cancel its own key, and one that is due with it', () => {
  const { clock, schedule, keys } = rig((_, own) => ['a', 'b'].map((key) => own.cancel(key)));
  schedule.every('a', ms(1));
  schedule.after('b', ms(1));
  clock.advance(ms(5));
  expect(keys()).toEqual(['a']);
});

it('goes on when onEvent throws, and refuses an event that sets itself for now', () => {
  const { clock, schedule, keys } = rig(({ key }, own) => {
    if (key === 'again') own.after(key, ms(-1));
    else throw new Error('broken');
  });
  schedule.every('a', ms(1));
  expect(() => clock.advance(ms(2))).toThrow('broken');
  expect(keys()).toEqual(['a', 'a']);
  schedule.after('again', ms(0));
  expect(() => clock.advance(ms(0))).toThrow('already due');
});

it('keeps remaining and progress in range, whichever way the clock has gone', () => {
  const { clock, schedule } = rig();
  schedule.after('now', GameTime.ZERO);
  schedule.after('later', ms(10));
  expect([schedule.remaining('now'), schedule.progress('now')]).toEqual([GameTime.ZERO, 1]);
  clock.jump(ms(-5));
  expect([schedule.remaining('later'), schedule.progress('later')]).toEqual([ms(15), 0]);
});

it('never fires what falls after the end of time', () => {
  const { clock, schedule, keys } = rig();
  clock.jump(GameTime.MAX_VALUE.sub(ms(15)));
  schedule.every('a', ms(10));
  schedule.after('b', GameTime.MAX_VALUE);
  schedule.restore(schedule.snapshot());
  clock.advance(ms(15));
  expect(keys()).toEqual(['a']);
});

it('runs onEvent in the context that set the event', () => {
  const storage = new AsyncLocalStorage();
  const seen: unknown[] = [];
  const { clock, schedule } = rig(() => seen.push(storage.getStore()));
  storage.run('room', () => schedule.every('a', ms(1)));
  clock.advance(ms(2));
  expect(seen).toEqual(['room', 'room']);
});

it('saves any key and any JSON value', () => {
  const key = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('__proto__', '', '\ud800'));
  const data = fc.oneof(fc.jsonValue(), fc.constant(JSON.parse('{"__proto__":{"a":1},"b":2}')));
  fc.assert(
    fc.property(key, data, (key, data) => {
      const [original, copy] = [rig(), rig()];
      original.schedule.after(key, ms(1), data);
      copy.schedule.restore(throughJson(original.schedule.snapshot()));
      for (const { clock, events } of [original, copy]) {
        clock.advance(ms(1));
        expect(events).toEqual([{ key, data: throughJson(data), due: ms(1), count: 1 }]);
        expect(JSON.stringify(events[0].data)).toBe(JSON.stringify(data));
      }
    }),
  );
});

it('copies and freezes data, also from another realm', () => {
  const { clock, schedule, events } = rig();
  const data = runInNewContext('({ path: [{ x: 1 }] })');
  schedule.after('a', ms(1), data);
  data.path[0].x = 2;
  clock.advance(ms(1));
  const { path } = events[0].data;
  expect(path).toEqual([{ x: 1 }]);
  expect([events[0].data, path, path[0], data].map(Object.isFrozen)).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

const cycle: any = {};
cycle.self = cycle;
let doubling: unknown = 0;
for (let level = 0; level < 60; level++) doubling = [doubling, doubling];

it.each([
  [[1, ms(1)], 'key must be a string'],
  [['a', 8], 'span must be a GameTime'],
  [['a', ms(1), { at: [ms(1)] }], /data.at\[0\] must be null, .*; got the GameTime 1 ms/],
  [['a', ms(1), { 'a b': Number.NaN }], 'data["a b"] must be a finite number'],
  [['a', ms(1), { lost: undefined }], 'data.lost must be'],
  [['a', ms(1), Array(2)], 'data[0] must be'],
  [['a', ms(1), new Map()], 'data must be'],
  [['a', ms(1), 1n], 'data must be'],
  [['a', ms(1), () => {}], 'data must be'],
  [['a', ms(1), cycle], 'no cycle'],
  [['a', ms(1), nested(101)], 'at most 100 deep'],
  [['a', ms(1), 'x'.repeat(1e6)], 'at most 1000000 values'],
  [['a', ms(1), doubling], 'at most 1000000 values'],
])('refuses bad arguments, and keeps the old event: %#', (args, message) => {
  const { schedule } = rig();
  schedule.after('a', ms(5), nested(100));
  expect(() => (schedule as any).after(...args)).toThrow(message);
  expect(schedule.remaining('a')).toEqual(ms(5));
});

it('refuses bad options and periods', () => {
  expect(() => new Schedule({ onEvent: 1 } as any)).toThrow('onEvent must be a function');
  expect(() => new Schedule(new ManualClock() as any)).toThrow('{ clock, onEvent }');
  expect(() => rig().schedule.every('a', ms(0))).toThrow('period must be at least');
  const clock: any = { now: () => 5, wakeAt() {} };
  expect(() => new Schedule({ clock }).after('a', ms(1))).toThrow(/now\(\).*got 5/);
});

it('keeps times exact through a snapshot, however many digits they have', () => {
  fc.assert(
    fc.property(fc.bigInt(0n, 2n ** 63n - 1n), fc.bigInt(0n, 62n), (bits, shift) => {
      const { schedule } = rig();
      const span = GameTime.fromTicks(bits >> shift);
      schedule.after('a', span);
      schedule.restore(schedule.snapshot());
      expect(schedule.remaining('a')).toEqual(span);
    }),
  );
});

const stored = JSON.parse(
  readFileSync(new URL('../../fixtures/schedule-snapshot-v1.json', import.meta.url), 'utf8'),
);

it('opens a stored snapshot of version 1 at any time, and writes the same', () => {
  const { clock, schedule, events } = rig();
  clock.jump(seconds(100));
  schedule.after('old', ms(1));
  schedule.restore(stored);
  expect(schedule.snapshot()).toEqual(stored);
  expect(schedule.progress('fireball')).toBe(0.75);
  clock.advance(seconds(2));
  expect(events).toEqual([
    { key: 'wave', data: undefined, due: seconds(94).add(hz(3, 4).timeOf(5)), count: 5 },
    { key: 'fireball', data: { target: [3, null] }, due: seconds(102), count: 1 },
    { key: 'wave', data: undefined, due: seconds(102), count: 6 },
  ]);
});

it('refuses a damaged snapshot by the name of the field, and stays as it was', () => {
  const { schedule } = rig();
  schedule.after('old', ms(1));
  const before = schedule.snapshot();
  const refuses = (state, name) => expect(() => schedule.restore(state)).toThrow(`${name} must be`);
  stored.events.forEach((event, index) => {
    for (const field of Object.keys(event)) {
      const values = { key: [undefined, 1], data: [Number.NaN] }[field];
      for (const value of values ?? [undefined, null, {}, 'x', 1.5, -1, '9'.repeat(30)]) {
        const events = stored.events.with(index, { ...event, [field]: value });
        refuses({ ...stored, events }, `snapshot.events[${index}].${field}`);
      }
    }
  });
  refuses(JSON.stringify(stored), 'snapshot');
  refuses({ ...stored, version: 2 }, 'snapshot.version');
  refuses({ version: 1 }, 'snapshot.events');
  refuses({ version: 1, events: Array(2_000_001) }, 'snapshot.events');
  refuses({ version: 1, events: [null] }, 'snapshot.events[0]');
  refuses({ version: 1, events: [stored.events[0], stored.events[0]] }, 'snapshot.events[1].key');
  expect(schedule.snapshot()).toEqual(before);
});

it('refuses a key of over 16,000 characters, and still restores one that was stored', () => {
  const schedule = new Schedule({ clock: new ManualClock() });
  const key = 'k'.repeat(16_001);
  expect(() => schedule.after(key, ms(1))).toThrow('key must be at most 16000 characters');
  schedule.after(key.slice(1), ms(1));
  schedule.restore({ version: 1, events: [{ key, left: '5', span: '5' }] });
  expect(schedule.keys()).toEqual([key]);
});
