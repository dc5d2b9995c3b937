import { GameLoop, GameTime, ManualClock } from '../../../src/index.ts';

export const ticks = (count: bigint | number) => GameTime.fromTicks(BigInt(count));

/** A loop on a manual clock that keeps every frame, step and overrun. */
export function rig(options: any = {}) {
  const clock = options.clock ?? new ManualClock();
  const frames: any[] = [];
  const steps: any[] = [];
  const overruns: GameTime[] = [];
  const loop: GameLoop = new GameLoop({
    onOverrun: (dropped) => void overruns.push(dropped),
    ...options,
    clock,
    fixedUpdate(step) {
      steps.push(step);
      return options.fixedUpdate?.(step);
    },
    update(frame) {
      frames.push(frame);
      return options.update?.(frame);
    },
  });
  /** Runs a frame by hand, `span` after the last. */
  const after = (span: GameTime) => {
    clock.jump(span);
    return loop.frame();
  };
  return { clock, loop, frames, steps, overruns, after };
}

/** Passes one beat of `rate` after another to `after`. */
export function runAt(rate, count: number, after) {
  for (let beat = 1; beat <= count; beat++) after(rate.timeOf(beat).sub(rate.timeOf(beat - 1)));
}

/** Counts the wake-ups that are pending on a manual clock. */
export class CountingClock extends ManualClock {
  pending = new Set<object>();
  precisions: unknown[] = [];

  override wakeAt(deadline, callback, options) {
    const key = {};
    const run = () => {
      this.pending.delete(key);
      callback();
    };
    const wakeup = super.wakeAt(deadline, run, options);
    this.pending.add(key);
    this.precisions.push(options?.precision);
    const cancel = () => {
      this.pending.delete(key);
      wakeup.cancel();
    };
    return { cancel, ref() {}, unref() {} };
  }
}
