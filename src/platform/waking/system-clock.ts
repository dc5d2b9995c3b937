import type { Clock, WakeOptions, Wakeup } from '../../clock/clock.ts';
import type { GameTime } from '../../time/game-time.ts';
import type { WakeHost } from './host.ts';
import { ALLOWANCES } from './pacer.ts';
import { Scheduler } from './scheduler.ts';

export interface SystemClock {
  readonly clock: Clock;
  /** Null before the first wait. */
  readonly alarmApi: () => string | null;
}

export function createSystemClock(host: WakeHost): SystemClock {
  // Made at the first wait, so that a program that only reads the time does not pay for it.
  let scheduler: Scheduler | undefined;
  const wakeAt = (deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup => {
    scheduler ??= new Scheduler(host, (precision) => ALLOWANCES[precision]);
    return scheduler.wakeAt(deadline, callback, options);
  };
  return {
    clock: { now: host.now, wakeAt },
    alarmApi: (): string | null => scheduler?.alarmApi ?? null,
  };
}
