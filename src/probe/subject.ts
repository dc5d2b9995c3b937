import type { Clock } from '../clock/clock.ts';
import type { SourceClock } from '../platform/sources/open-clock.ts';
import type { SourceInfo } from '../platform/sources/source-info.ts';

/** A clock under test. It is only ever read: nothing waits on it. */
export interface Subject {
  readonly clock: Pick<Clock, 'now'>;
  /** Absent unless it is one of the machine's sources. */
  readonly info: SourceInfo | undefined;
  /** The source's own counter, which shows the faults that `now()` hides; else the ticks. */
  readonly count: () => bigint;
  readonly nsPerCount: number;
}

export function subjectOf(clock: Clock): Subject {
  const source = clock as SourceClock;
  const frequency = typeof source.raw === 'function' && source.info?.frequency;
  if (!frequency) return { clock, info: undefined, count: () => clock.now().ticks, nsPerCount: 1 };
  return { clock, info: source.info, count: () => source.raw(), nsPerCount: 1e9 / frequency };
}
