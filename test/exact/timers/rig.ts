import { type GameTime, ManualClock } from '../../../src/index.ts';

/** A timer on a manual clock, past its first update. */
export function rig(Kind, options = {}) {
  const clock = new ManualClock();
  const timer = new Kind({ clock, ...options });
  timer.update();
  const after = (span: GameTime) => {
    clock.jump(span);
    return timer.update();
  };
  return { clock, timer, after };
}
