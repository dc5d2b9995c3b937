import { type DefaultClock, provideDefaultClock } from '../clock/default-clock.ts';
import type { SourceName } from './sources/catalog.ts';
import type { Backend } from './sources/open-reader.ts';
import type { Reader } from './sources/reader.ts';
import type { WakeHost } from './waking/host.ts';

/** Which back end is in use, and why. */
export interface Diagnostics {
  /** Whether the addon is in use, directly or over the Electron bridge. */
  readonly native: boolean;
  /** The source behind `now()`. */
  readonly source: SourceName;
  /** Why it is that source and that back end, for people. */
  readonly reason: string;
  /** What wakes this thread, such as "timerfd" or "setTimeout"; null before the first wait. */
  readonly waker: string | null;
  /** The file that was loaded; null without the addon, and in a page. */
  readonly addonPath: string | null;
  /** How many holders in the process keep the Windows timer resolution raised. */
  readonly timerResolutionHolders: number;
}

/** The machine that a report was measured on. */
export interface Machine {
  /** As `process.platform`, or "browser". */
  readonly os: string;
  /** The OS's release; empty in a page. */
  readonly release: string;
  /** As `process.arch`; empty in a page. */
  readonly arch: string;
  /** The processor's model; empty in a page. */
  readonly cpu: string;
  /** Logical processors. */
  readonly cores: number;
  /** Such as "node 22.12.0"; in a page, the user agent. */
  readonly runtime: string;
}

/** What differs between Node and a page. */
export interface Platform extends Backend, DefaultClock {
  readonly host: WakeHost;
  /** The source that a page reads over the Electron bridge. */
  readonly openBridged?: (name: SourceName) => Reader | undefined;
  readonly diagnostics: () => Diagnostics;
  readonly machine: () => Machine;
}

let current: Platform;

/** Called once, by the platform that the entry file imports. */
export function usePlatform(chosen: Platform): void {
  current = chosen;
  provideDefaultClock(chosen);
}

export function platform(): Platform {
  return current;
}

/** Says which back end and source are in use, and why. */
export function diagnostics(): Diagnostics {
  return current.diagnostics();
}
