/** One of the machine's clocks, opened. */
export interface AddonSource {
  readonly frequency: number;
  /** Three 8-byte cells: what `readMs` wrote, what the other two wrote, and the offset in ticks. */
  readonly slot: ArrayBuffer;
  readonly readMs: () => void;
  readonly readTicks: () => void;
  readonly readRaw: () => void;
  readonly degraded: () => boolean;
  readonly close: () => void;
}

export interface AddonAlarm {
  readonly api: string;
  readonly arm: (delayNs: number) => void;
  readonly disarm: () => void;
  readonly ref: () => void;
  readonly unref: () => void;
}

/** The CPU counter and the OS's unsteered clock at one instant, on one core. */
export interface CoreSample {
  readonly count: bigint;
  readonly osNs: bigint;
  /** Counts that passed around the OS read: twice the uncertainty of `count`. */
  readonly spreadCounts: number;
}

/** What native/addon.cc exports. Where something cannot be had, it throws the reason. */
export interface Addon {
  readonly interface: string;
  readonly openSource: (name: string) => AddonSource;
  readonly createAlarm: (callback: () => void) => AddonAlarm;
  readonly block: (delayNs: number) => void;
  readonly spin: (delayNs: number) => void;
  /** Returns the way to release it, or null if it was not granted. */
  readonly holdTimerResolution: (periodMs: number) => (() => void) | null;
  readonly timerResolutionHolders: () => number;
  /** Empty where threads cannot be pinned. */
  readonly listCores: () => number[];
  readonly sampleCore: (core: number) => CoreSample | null;
}

export const ADDON_INTERFACE = 'tickwright 1';

export type LoadedAddon =
  | { readonly addon: Addon; readonly path: string; readonly reason?: undefined }
  | { readonly addon?: undefined; readonly path?: undefined; readonly reason: string };
