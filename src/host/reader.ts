import type { GameTime } from '../time/game-time.ts';

/** The name of a clock source. `listSources()` says which of them this machine has. */
export type SourceName =
  | 'tsc'
  | 'tsc-synced'
  | 'monotonic'
  | 'monotonic-raw'
  | 'monotonic-coarse'
  | 'boottime'
  | 'realtime'
  | 'gettimeofday'
  | 'qpc'
  | 'timegettime'
  | 'tickcount'
  | 'tickcount64'
  | 'filetime'
  | 'time'
  | 'hrtime'
  | 'performance'
  | 'date';

/** An opened source. The members are plain functions, so that they can be called on their own. */
export interface Reader {
  /** Counts of `raw` per second. */
  readonly frequency: number;
  readonly now: () => GameTime;
  readonly nowMs: () => number;
  readonly raw: () => bigint;
  /** Moves the zero: later readings are greater by `ticks`. */
  readonly shift: (ticks: bigint) => void;
  /** The source has given up on the CPU counter. */
  readonly degraded?: () => boolean;
  readonly close?: () => void;
}
