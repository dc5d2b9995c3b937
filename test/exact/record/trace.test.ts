import fc from 'fast-check';
import { expect, it } from 'vitest';
import { GameLoop, GameTime, ManualClock, Profiler, Recorder } from '../../../src/index.ts';

/** The spans that a viewer drops: those that begin in another of their track, and end after it. */
function overlapping({ traceEvents }) {
  const spans = traceEvents.filter(({ ph }) => ph === 'X');
  const endOf = ({ ts, dur }) => ts + dur;
  return spans.filter((span, at) =>
    spans
      .slice(0, at)
      .some((old) => old.tid === span.tid && span.ts < endOf(old) && endOf(span) > endOf(old)),
  );
}

it('has no span that rounding pushes over the next, or out of the one around it', () => {
  const lengthNs = fc.bigInt({ min: 10_000n, max: 40_000_000n });
  const frames = fc.array(fc.tuple(lengthNs, lengthNs, lengthNs), { minLength: 5, maxLength: 30 });
  const originNs = fc.constantFrom(0n, 1_234_567_891n, 10n ** 15n + 1n, 1_800_000_000n * 10n ** 9n);
  const property = fc.property(originNs, frames, (origin, lengths) => {
    const clock = new ManualClock();
    const pass = (ticks) => clock.jump(GameTime.fromTicks(ticks));
    pass(origin);
    const profiler = new Profiler({ clock });
    const timed = (name, run) => {
      profiler.section(name).begin();
      run();
      profiler.section(name).end();
    };
    const loop = new GameLoop({
      clock,
      update({ index }) {
        const [first, second] = lengths[index - 1];
        timed('outer', () => {
          timed('first', () => pass(first));
          timed('second', () => pass(second));
        });
      },
    });
    const recorder = new Recorder({ loop, profiler });
    for (const [, , idle] of lengths) {
      loop.frame();
      pass(idle);
    }
    const trace = recorder.toChromeTrace();
    expect([...overlapping(trace), ...overlapping(profiler.toChromeTrace())]).toEqual([]);
    for (const { cat, dur, args } of trace.traceEvents) {
      if (cat === 'frame')
        expect(Math.abs(dur - args.ms * 1000)).toBeLessThan(origin > 1e10 ? 2 : 0.0011);
    }
  });
  fc.assert(property, { numRuns: 40 });
});
