import type { Clock } from '../clock/clock.ts';
import type { SourceName } from '../host/reader.ts';
import type { SourceClock } from '../sources/open-clock.ts';
import { describeSource, openSource, type SourceInfo } from '../sources/source-info.ts';

/** A clock under test. It is only ever read: nothing waits on it. */
export interface Subject {
  /** Absent unless it is one of the machine's sources. */
  readonly info: SourceInfo | undefined;
  /** The call whose cost is measured. */
  readonly read: () => unknown;
  /** The source's own counter, which shows the faults that `now()` hides; else the ticks. */
  readonly count: () => bigint;
  readonly nsPerCount: number;
  readonly close?: (() => void) | undefined;
}

/** Closing the subject leaves a clock that was passed in open. */
export function openSubject(target: SourceName | Clock): Subject {
  if (typeof target === 'string') {
    // Not openClock(): the cost to report is what nowMs() would have on this source.
    const { nowMs, raw, frequency, close } = openSource(target);
    const info = describeSource(target, frequency);
    return { info, read: nowMs, count: raw, nsPerCount: 1e9 / frequency, close };
  }
  const read = (): unknown => target.now();
  const source = target as SourceClock;
  const frequency = typeof source.raw === 'function' && source.info?.frequency;
  return frequency
    ? { info: source.info, read, count: () => source.raw(), nsPerCount: 1e9 / frequency }
    : { info: undefined, read, count: () => target.now().ticks, nsPerCount: 1 };
}
