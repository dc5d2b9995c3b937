import type { Alarm } from './host.ts';

// Taken at import, so that a test runner's fake timers do not stop waits on the real clock.
const realSetTimeout = setTimeout;
const realClearTimeout = clearTimeout;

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
