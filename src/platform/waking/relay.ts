import type { Clock, Precision, Wakeup } from '../../clock/clock.ts';
import { ms } from '../../time/game-time.ts';
import type { Reader } from '../sources/reader.ts';
import type { Alarm, WakeHost } from './host.ts';
import { NO_HOLDING } from './pacer.ts';
import { Scheduler } from './scheduler.ts';

/**
 * Waits on an opened source. Its alarm is a wait on the default clock, which does any holding, so
 * the thread still has one timer and one budget.
 */
export function relayScheduler({ now, nowMs }: Reader, host: WakeHost, carrier: Clock): Scheduler {
  const createAlarm = (onAlarm: () => void): Alarm => relayAlarm(carrier, onAlarm);
  return new Scheduler({ ...host, now, nowMs, createAlarm }, () => NO_HOLDING);
}

function relayAlarm(carrier: Clock, onAlarm: () => void): Alarm {
  let wakeup: Wakeup | undefined;
  let alive = false;
  return {
    api: 'relay',
    arm(delayMs: number, precision: Precision): void {
      wakeup?.cancel();
      wakeup = carrier.wakeAt(carrier.now().add(ms(delayMs)), onAlarm, { precision });
      if (!alive) wakeup.unref();
    },
    disarm(): void {
      wakeup?.cancel();
    },
    keepAlive(keep: boolean): void {
      alive = keep;
      if (keep) wakeup?.ref();
      else wakeup?.unref();
    },
  };
}
