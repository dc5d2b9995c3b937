import type { Addon } from '../host/addon.ts';
import type { Alarm } from '../host/host.ts';
import { realClearTimeout, realSetTimeout } from '../host/real-timers.ts';

/** Starts the helper thread. Throws the reason if there is no timer or thread to be had. */
export function nativeAlarm(addon: Addon, onAlarm: () => void): Alarm {
  const { api, arm, disarm, ref, unref } = addon.createAlarm(onAlarm);
  let alive = false;
  return {
    api,
    arm: (delayMs: number): void => arm(Math.ceil(delayMs * 1e6)),
    disarm,
    keepAlive(keep: boolean): void {
      if (keep !== alive) (keep ? ref : unref)();
      alive = keep;
    },
  };
}

export function timeoutAlarm(onAlarm: () => void): Alarm {
  let handle: ReturnType<typeof setTimeout> | undefined;
  let alive = false;
  // In a page the handle is a number, and there is no process to keep alive.
  const applyKeepAlive = (): void => void (alive ? handle?.ref?.() : handle?.unref?.());
  return {
    api: 'setTimeout',
    arm(delayMs: number): void {
      realClearTimeout(handle);
      // Timers drop the fraction, and an early alarm has to be set again for a whole millisecond.
      handle = realSetTimeout(onAlarm, Math.ceil(delayMs));
      applyKeepAlive();
    },
    disarm(): void {
      realClearTimeout(handle);
    },
    keepAlive(keep: boolean): void {
      alive = keep;
      applyKeepAlive();
    },
  };
}
