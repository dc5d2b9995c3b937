import { checkFunction, checkNumber } from '../check/arguments.ts';
import type { Addon } from '../host/addon.ts';
import type { Alarm } from '../host/host.ts';
import { BRIDGE_VERSION, type Bridge, type BridgedAlarm } from '../platform/bridge.ts';
import type { DefaultSource } from '../sources/default-source.ts';
import { nativeAlarm } from '../wake/alarms.ts';

/** Each is a thread. A page needs one for each copy of the package that it has bundled. */
const MOST_ALARMS = 4;
const LONGEST_DELAY_MS = 60_000;

/** What the page is given. The page may call it with anything, so every argument is checked. */
export function createBridge(addon: Addon | undefined, source: DefaultSource): Bridge {
  if (addon === undefined) return refuseBridge(`the preload has no addon (${source.reason})`);
  let alarms = 0;
  const openAlarm = (onAlarm: () => void): BridgedAlarm => {
    checkFunction(onAlarm, 'onAlarm');
    if (alarms === MOST_ALARMS) throw new RangeError(`a page has at most ${MOST_ALARMS} alarms`);
    let alarm: Alarm | undefined = nativeAlarm(addon, onAlarm);
    alarms++;
    return {
      api: alarm.api,
      arm: (delayMs: number): void => {
        checkNumber(delayMs, 'delayMs', 0, LONGEST_DELAY_MS);
        alarm ??= nativeAlarm(addon, onAlarm);
        alarm.arm(delayMs);
      },
      disarm(): void {
        alarm?.close();
        alarm = undefined;
      },
    };
  };
  return {
    version: BRIDGE_VERSION,
    reason: `over the Electron bridge; ${source.reason}`,
    clock: { source: source.name, nowMs: source.reader.nowMs, openAlarm },
  };
}

/** Tells the page why it has no native clock. */
export function refuseBridge(reason: string): Bridge {
  return { version: BRIDGE_VERSION, reason };
}
