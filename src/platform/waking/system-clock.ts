import type { Precision, WakeOptions, Wakeup } from '../../clock/clock.ts';
import type { DefaultClock } from '../../clock/default-clock.ts';
import type { RecurringWakeup } from '../../clock/recurring-wakeup.ts';
import type { GameTime } from '../../time/game-time.ts';
import type { WakeHost } from './host.ts';
import { ALLOWANCES } from './pacer.ts';
import { Scheduler } from './scheduler.ts';

export interface SystemClock extends DefaultClock {
  /** Null before the first wait. */
  readonly alarmApi: () => string | null;
}

export function createSystemClock(host: WakeHost): SystemClock {
  // Made at the first wait, so that a program that only reads the time does not pay for it.
  let made: Scheduler | undefined;
  const scheduler = (): Scheduler => {
    made ??= new Scheduler(host, (precision) => ALLOWANCES[precision]);
    return made;
  };
  const wakeAt = (deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup =>
    scheduler().wakeAt(deadline, callback, options);
  return {
    clock: { now: host.now, wakeAt },
    nowMs: host.nowMs,
    recurringWakeup: (callback: () => void, precision: Precision): RecurringWakeup =>
      scheduler().createWait(callback, precision),
    alarmApi: (): string | null => made?.alarmApi ?? null,
  };
}
