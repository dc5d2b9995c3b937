import fc from 'fast-check';
import { expect, it } from 'vitest';
import { GameTime, hz, ms } from '../../../src/index.ts';
import { rig, ticks } from './rig.ts';

const span = (least, most) => fc.integer({ min: least, max: most }).map(ticks);
const frameTime = fc.oneof(
  { weight: 8, arbitrary: span(15e6, 18e6) },
  span(0, 3),
  span(-2e7, 6e7),
  span(0, 2e9),
);
const frameTimes = fc.array(frameTime, { maxLength: 60, size: 'max' });
const period = fc.oneof(span(2e6, 4e8), fc.constantFrom(hz(60), hz(59.94), hz(30000, 1001), hz(7)));
const thousandths = fc.integer({ min: 0, max: 4000 }).map((count) => count / 1000);
const smoothing = fc.oneof(
  fc.constantFrom('none', 'vsync'),
  fc.record({ average: fc.integer({ min: 1, max: 9 }) }),
);
const clamping = { fixedStep: period, maxDelta: fc.option(span(1, 1e9)), smoothing };
const anySetting = {
  ...clamping,
  timeScale: fc.oneof(thousandths, fc.double({ min: 0, max: 4, noNaN: true })),
  maxSteps: fc.constantFrom(1, 2, 5, Infinity),
  captureStep: fc.oneof(fc.constant(null), period),
};
/** Stretches of frames, each after a change of some settings. */
const script = (settings) =>
  fc.array(fc.tuple(fc.record(settings, { requiredKeys: [] }), frameTimes), { maxLength: 6 });
const sum = (times) => times.reduce((total, time) => total.add(time), GameTime.ZERO);

it('accounts for every tick of real time', () => {
  const { timeScale, maxSteps } = anySetting;
  fc.assert(
    fc.property(script({ ...clamping, timeScale, maxSteps }), (stretches) => {
      const { loop, frames, after } = rig();
      loop.frame();
      for (const [settings, times] of stretches) {
        Object.assign(loop, settings);
        times.forEach(after);
      }
      const forward = stretches.flatMap(([, times]) => times.filter((time) => time.ticks > 0n));
      const owed = GameTime.fromJSON(loop.snapshot().smoothingOwed);
      expect(loop.realTime).toEqual(sum(forward));
      expect(sum([loop.unscaledTime, loop.droppedTime, owed])).toEqual(loop.realTime);
      expect(sum(frames.map((frame) => frame.unscaledDelta))).toEqual(loop.unscaledTime);
      expect(sum(frames.map((frame) => frame.delta))).toEqual(loop.gameTime);
    }),
  );
});

it('makes game time the exact sum of the scaled deltas, less the dropped steps', () => {
  const settings = { timeScale: thousandths, maxSteps: anySetting.maxSteps, smoothing };
  fc.assert(
    fc.property(script(settings), (stretches) => {
      const { loop, after } = rig({ fixedStep: ms(7) });
      let exact = 0n;
      loop.frame();
      for (const [changes, times] of stretches) {
        Object.assign(loop, changes);
        const scale = BigInt(Math.round(loop.timeScale * 1000));
        for (const time of times) exact += after(time).unscaledDelta.ticks * scale;
      }
      expect(loop.gameTime.add(ms(7).mul(loop.droppedSteps))).toEqual(ticks(exact / 1000n));
    }),
  );
});

it('keeps alpha in [0, 1), time forward and steps numbered, through stops too', () => {
  fc.assert(
    fc.property(script(anySetting), fc.integer({ min: 2, max: 99 }), (stretches, stopEvery) => {
      const { loop, steps, after } = rig({
        fixedUpdate: ({ index }) => void (index % stopEvery === 0 && loop.stop()),
      });
      const faults = stretches.flatMap(([settings, times]) => {
        Object.assign(loop, settings);
        return times.map(after).filter(({ alpha, delta, steps: count }) => {
          return !(alpha >= 0 && alpha < 1 && delta.ticks >= 0n && count <= loop.maxSteps);
        });
      });
      expect(faults).toEqual([]);
      expect(steps.every((step, at) => step.index === at + 1)).toBe(true);
      expect(steps.every((step, at) => at === 0 || step.time.gt(steps[at - 1].time))).toBe(true);
    }),
  );
});

it('takes the same steps however time is cut into frames', () => {
  fc.assert(
    fc.property(frameTimes, period, anySetting.timeScale, (times, fixedStep, timeScale) => {
      const run = (deltas) => {
        const { loop, steps } = rig({ fixedStep, timeScale, maxDelta: GameTime.MAX_VALUE });
        const { alpha, time } = deltas.map((delta) => loop.frame({ delta })).at(-1);
        return { steps, alpha, time };
      };
      const deltas = [GameTime.ZERO, ...times.map((time) => time.abs())];
      expect(run(deltas)).toEqual(run([sum(deltas)]));
    }),
  );
});

it('neither makes nor loses time by smoothing', () => {
  fc.assert(
    fc.property(script({ smoothing }), fc.integer({ min: 1, max: 9 }), (stretches, average) => {
      const { loop, after } = rig({ maxDelta: GameTime.MAX_VALUE });
      loop.frame();
      for (const [settings, times] of stretches) {
        Object.assign(loop, settings);
        times.forEach(after);
      }
      loop.smoothing = { average };
      // Enough to make up for what vsync smoothing may have paid ahead.
      after(ms(200));
      for (let frame = 1; frame < average; frame++) after(GameTime.ZERO);
      expect(loop.gameTime).toEqual(loop.realTime);
    }),
  );
});

it('restores any state that it can reach', () => {
  const repeatable = { ...anySetting, smoothing: smoothing.filter((kind) => kind !== 'vsync') };
  fc.assert(
    fc.property(script(repeatable), frameTimes, (stretches, later) => {
      const [original, copy] = [rig(), rig()];
      for (const [settings, times] of stretches) {
        for (const { loop } of [original, copy]) Object.assign(loop, settings);
        times.forEach(original.after);
      }
      copy.loop.restore(JSON.parse(JSON.stringify(original.loop.snapshot())));
      const run = ({ loop }) => later.map((time) => loop.frame({ delta: time.abs() }));
      expect(run(copy)).toEqual(run(original));
    }),
  );
});
