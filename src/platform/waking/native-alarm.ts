import type { Addon } from '../addon.ts';
import type { Alarm } from './host.ts';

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
