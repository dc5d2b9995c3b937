import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  GameLoop,
  GameTime,
  hz,
  LoopingTimer,
  ManualClock,
  ms,
  PeriodicTimer,
  seconds,
  Timer,
} from '../../../src/index.ts';
import { rig } from './rig.ts';

const KINDS = { Timer, LoopingTimer, PeriodicTimer };
const stored = JSON.parse(
  readFileSync(new URL('../../fixtures/timer-snapshots-v1.json', import.meta.url), 'utf8'),
);

const span = fc.bigInt(0n, 900_000_000n).map(GameTime.fromTicks);
const action = fc.oneof(
  {
    weight: 4,
    arbitrary: span.map(
      (time) =>
        ({ clock }) =>
          clock.advance(time),
    ),
  },
  { weight: 4, arbitrary: fc.constant(({ timer }) => timer.update()) },
  fc.constantFrom('stop', 'start').map(
    (method) =>
      ({ timer }) =>
        timer[method](),
  ),
  fc
    .record(
      {
        scale: fc.constantFrom(0, 0.3, 0.125, 1, 7),
        maxDelta: fc.constantFrom(null, ms(300)),
        time: span.map((time) => time.sub(ms(400))),
        period: fc.constantFrom(hz(7), hz(1 / 3), hz(50), ms(90)),
        max: fc.constantFrom(ms(70), seconds(2)),
        longStep: fc.constantFrom('wrap', 'drop'),
      },
      { requiredKeys: [] },
    )
    .map((settings) => ({ timer }) => {
      for (const name in settings) if (name in timer) timer[name] = settings[name];
    }),
);
const SHOWN = [
  'time',
  'delta',
  'running',
  'scale',
  'maxDelta',
  'laps',
  'max',
  'period',
  'events',
  'phase',
];

it.each(Object.keys(KINDS))('a restored %s goes on as the original does, on any clock', (name) => {
  const actions = fc.array(action, { maxLength: 20, size: 'max' });
  fc.assert(
    fc.property(actions, actions, (before, after) => {
      const clock = new ManualClock();
      const original = { clock, timer: new KINDS[name]({ clock }) };
      const copy = rig(KINDS[name]);
      copy.after(seconds(77));
      for (const act of before) act(original);
      copy.timer.restore(JSON.parse(JSON.stringify(original.timer.snapshot())));
      const play = (parts) =>
        [() => {}, ...after].map((act) => {
          act(parts);
          const { timer } = parts;
          return [timer.now(), timer.snapshot(), ...SHOWN.map((field) => timer[field])];
        });
      expect(play(copy)).toEqual(play(original));
    }),
  );
});

it('reports no events for the time that a load has skipped', () => {
  const loop = new GameLoop({ clock: new ManualClock() });
  const gun = new PeriodicTimer({ clock: loop.gameClock, period: hz(12) });
  gun.update();
  const state = gun.snapshot();
  loop.seek(36_000);
  gun.restore(state);
  loop.step(5);
  gun.update();
  expect(gun.events).toBe(1);
});

it.each([
  ['Timer', { time: ms(1515) }],
  ['LoopingTimer', { time: ms(-85), laps: 2, min: ms(-100) }],
  ['PeriodicTimer', { time: ms(1515), events: 1, phase: ms(15), period: hz(60) }],
])('opens a stored %s of version 1, and writes the same', (name, expected) => {
  const { timer } = rig(KINDS[name]);
  timer.restore(stored[name]);
  expect(timer.snapshot()).toEqual(stored[name]);
  expect(timer.update()).toEqual(ms(30));
  for (const field in expected) expect(timer[field]).toEqual(expected[field]);
});

it.each(Object.keys(KINDS))('a %s refuses a damaged snapshot by the name of the field', (name) => {
  const { timer } = rig(KINDS[name]);
  const before = timer.snapshot();
  for (const field of Object.keys(stored[name])) {
    for (const value of [undefined, {}, 'x', Number.NaN, -1, '9'.repeat(30)]) {
      expect(() => timer.restore({ ...stored[name], [field]: value })).toThrow(
        `snapshot.${field} must be`,
      );
    }
  }
  const other = stored[name === 'Timer' ? 'LoopingTimer' : 'Timer'];
  expect(() => timer.restore(other)).toThrow('snapshot.kind must be');
  expect(timer.snapshot()).toEqual(before);
});

it('refuses a looping time outside its range, and a restore inside an update', () => {
  const { timer, after } = rig(LoopingTimer);
  const { max } = stored.LoopingTimer;
  expect(() => timer.restore({ ...stored.LoopingTimer, time: max })).toThrow('snapshot.time');
  timer.wakeAt(ms(1), () => timer.restore(stored.LoopingTimer));
  expect(() => after(ms(1))).toThrow('call restore() outside');
});
