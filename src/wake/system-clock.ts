import type { Clock, WakeOptions, Wakeup } from '../clock/clock.ts';
import { declareFeatures } from '../clock/features.ts';
import { setWait, Wait } from '../clock/wait.ts';
import type { CallContext, WakeHost } from '../host/host.ts';
import type { GameTime } from '../time/game-time.ts';
import { Scheduler } from './scheduler.ts';

export interface SystemClock {
  readonly clock: Clock;
  /** Null before the first wait. */
  readonly alarmApi: () => string | null;
}

export function createSystemClock(host: WakeHost): SystemClock {
  const scheduler = new Scheduler(host);
  const clock: Clock = {
    now: host.now,
    wakeAt: (deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup =>
      setWait(scheduler, deadline, callback, options),
  };
  declareFeatures(clock, {
    real: true,
    onPageTime: true,
    nowMs: host.nowMs,
    recurringWakeup: (callback: () => void, context: CallContext): Wait =>
      new Wait(scheduler, callback, context),
  });
  return { clock, alarmApi: (): string | null => scheduler.alarmApi };
}
