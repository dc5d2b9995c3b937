import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  every,
  GameLoop,
  GameTime,
  hz,
  ManualClock,
  ms,
  Schedule,
  seconds,
} from '../../../src/index.ts';
import { FakeScreen } from './fake-screen.ts';
import { rig, ticks } from './rig.ts';

const END = ms(600);
/** Whole multiples of 5 ms meet each other and the steps, which is where order matters. */
const span = fc.oneof(
  fc.integer({ min: 1, max: 20 }).map((count) => ms(5 * count)),
  fc.integer({ min: 3e6, max: 1e8 }).map(ticks),
);
const period = fc.oneof(span, fc.constantFrom(hz(60), hz(59.94), hz(100)));
const key = fc.constantFrom('a', 'b', 'c', 'd');
const action = (...kinds) => fc.record({ kind: fc.constantFrom(...kinds), key, span, period });
const game = (...kinds) =>
  fc.record({
    fixedStep: fc.constantFrom(ms(10), hz(60), hz(29.97)),
    timeScale: fc.constantFrom(1, 0.3, 2.5),
    actions: fc.array(action(...kinds), { minLength: 3, maxLength: 11 }),
  });
const cuts = fc
  .array(fc.oneof(span, fc.nat(3).map(ticks)), { maxLength: 8 })
  .map((spans) => [...spans, ms(4)]);

/** Each step and callback is logged, and then does the next of the actions, in a ring. */
function create({ fixedStep, timeScale, actions }, onEntry: any = () => {}) {
  const world = { turn: 0 };
  const log: string[] = [];
  const pending = new Map();
  const loop: GameLoop = new GameLoop({
    clock: new ManualClock(),
    fixedStep,
    timeScale,
    fixedUpdate: ({ index }) => happen(`step ${index}`),
  });
  const clock = loop.gameClock;
  const schedule = new Schedule({
    clock,
    onEvent: ({ key, data, due, count }) => happen(`event ${key} ${data} ${due.ticks} ${count}`),
  });
  function happen(what) {
    if (clock.now().gt(END)) return;
    log.push(`${what} at ${clock.now().ticks} after ${loop.stepIndex}, ${schedule.progress('a')}`);
    const { kind, key, span, period } = actions[world.turn++ % actions.length];
    if (kind === 'after') schedule.after(key, span, world.turn);
    else if (kind === 'every') schedule.every(key, period, world.turn);
    else if (kind === 'cancel') schedule.cancel(key);
    else pending.get(key)?.();
    if (kind === 'wait') {
      const wakeup = clock.wakeAt(clock.now().add(span), () => happen(`wait ${key}`));
      pending.set(key, () => wakeup.cancel());
    } else if (kind === 'ticker') {
      const ticker = every(period, ({ index }) => happen(`tick ${key} ${index}`), { clock });
      pending.set(key, () => ticker.stop());
    }
    onEntry(log.length);
  }
  return {
    loop,
    log,
    play(deltas, afterFrame = () => {}) {
      for (let frame = 0; clock.now().lte(END); frame++) {
        loop.frame({ delta: deltas[frame % deltas.length] });
        afterFrame();
      }
      return log;
    },
    save: () => JSON.stringify({ world, loop: loop.snapshot(), schedule: schedule.snapshot() }),
    load(text) {
      const state = JSON.parse(text);
      Object.assign(world, state.world);
      loop.restore(state.loop);
      schedule.restore(state.schedule);
      log.length = 0;
    },
  };
}

it('gives the same log however time is cut into frames, stopped or stepped', () => {
  const anyGame = game('after', 'every', 'cancel', 'wait', 'ticker', 'stop');
  fc.assert(
    fc.property(
      anyGame,
      cuts,
      cuts,
      fc.integer({ min: 2, max: 30 }),
      (plan, one, other, stopEvery) => {
        const log = create(plan).play(one);
        expect(create(plan).play(other)).toEqual(log);
        const stopped = create(plan, (count) => count % stopEvery === 0 && stopped.loop.stop());
        expect(stopped.play(other)).toEqual(log);
        const stepped = create(plan);
        stepped.loop.step(61);
        expect(stepped.log).toEqual(log);
      },
    ),
  );
});

it('gives the same log after a save in a step, in an event or between frames', () => {
  const savable = game('after', 'every', 'cancel');
  fc.assert(
    fc.property(savable, cuts, cuts, fc.nat(), (plan, one, other, pick) => {
      const saves: [string, number][] = [];
      const save = () => void saves.push([original.save(), original.log.length]);
      const original = create(plan, save);
      const log = [...original.play(one, save)];
      const [text, length] = saves[pick % saves.length];
      const fresh = create(plan);
      for (const copy of [fresh, original]) {
        copy.load(text);
        expect(copy.save()).toBe(text);
        expect(copy.play(other)).toEqual(log.slice(length));
      }
      fresh.load(text);
      fresh.loop.step(61);
      expect(fresh.log).toEqual(log.slice(length));
    }),
  );
});

const setting = fc.record(
  {
    targetFps: fc.constantFrom(null, 1, 2, 30, 31, 144),
    fixedStep: fc.constantFrom(hz(1), hz(60), ms(7)),
    maxDelta: fc.constantFrom(null, seconds(3)),
    timeScale: fc.constantFrom(0, 0.5, 1),
    vsyncCount: fc.nat(4),
    smoothing: fc.constantFrom('none', 'vsync', { average: 3 }),
    precision: fc.constantFrom('eco', 'exact'),
    onScreen: fc.boolean(),
  },
  { requiredKeys: [] },
);

it('lets no setting lose time, report an overrun or hold frames up, however often it is written', () => {
  const writes = fc.array(
    fc.tuple(fc.array(setting, { maxLength: 2 }), fc.constantFrom(1, 1, 1, 2, 45)),
    {
      minLength: 1,
      maxLength: 4,
    },
  );
  fc.assert(
    fc.property(writes, (writes) => {
      const clock = new ManualClock();
      const screen = new FakeScreen(clock, hz(50));
      let frameTime = GameTime.ZERO;
      let longestPeriodMs = 0;
      const { loop, overruns } = rig({
        clock,
        update() {
          frameTime = clock.now();
          longestPeriodMs = 0;
        },
      });
      const periodMs = () => {
        if (loop.screen && loop.vsyncCount) return 20 * loop.vsyncCount;
        if (loop.targetFps) return 1000 / Number(loop.targetFps);
        return loop.screen || String(loop.fixedStep) !== '1 Hz' ? 20 : 1000;
      };
      loop.start();
      for (let turn = 0; clock.now().lt(seconds(3)); turn++) {
        const [changes, refreshes] = writes[turn % writes.length];
        for (const { onScreen, ...change } of changes) {
          Object.assign(
            loop,
            change,
            onScreen === undefined ? {} : { screen: onScreen ? screen : null },
          );
        }
        for (let count = 0; count < refreshes; count++) {
          longestPeriodMs = Math.max(longestPeriodMs, periodMs());
          screen.refresh();
          if (clock.now().sub(frameTime).toMilliseconds() > longestPeriodMs + 20)
            expect.fail('held up');
        }
      }
      const owed = GameTime.fromJSON(loop.snapshot().smoothingOwed);
      expect([overruns, loop.unscaledTime.add(owed)]).toEqual([[], frameTime]);
    }),
  );
});
