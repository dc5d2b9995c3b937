import type { SourceName } from '../host/reader.ts';

/** Where `exposeClock()` puts the bridge on the page's `window`. */
export const BRIDGE_KEY = '__tickwright';

/** Raise it when the bridge changes: the preload and the page are often bundled apart. */
export const BRIDGE_VERSION = 1;

/** Reading and waking, and nothing that blocks or reaches Node. */
export interface BridgedClock {
  readonly source: SourceName;
  /** On the zero of the page's `performance.now()`. */
  readonly nowMs: () => number;
  /** Starts a native timer that calls back. Throws the reason if there is none to be had. */
  readonly openAlarm: (onAlarm: () => void) => BridgedAlarm;
}

export interface BridgedAlarm {
  readonly api: string;
  readonly arm: (delayMs: number) => void;
  readonly disarm: () => void;
}

export interface Bridge {
  readonly version: number;
  readonly reason: string;
  /** Absent if the preload has no addon. */
  readonly clock?: BridgedClock;
}
