import { findHitches, medianAround } from '../stats/hitches.ts';
import type { FrameTable } from './recording.ts';

/**
 * `'work'`: the frame's own callbacks. `'gc'`: a garbage collection. `'late'`: the next frame was
 * due, and the thread was busy with something else or not running. `'hidden'`: the page was hidden.
 */
export type HitchCause = 'work' | 'gc' | 'late' | 'hidden' | 'unknown';

export interface ExplainedHitch {
  /** Its position in the table. */
  readonly row: number;
  readonly index: number;
  readonly atNs: number;
  readonly frameNs: number;
  readonly cause: HitchCause;
  readonly section: string | null;
}

/** A cause has to account for this share of the time in question. */
const CAUSE_SHARE = 0.5;
/** Less, since a slow frame often slows several sections, and the worst is still worth naming. */
const SECTION_SHARE = 0.25;

/** Worst first. */
export function explainHitches(frames: FrameTable, sections: readonly string[]): ExplainedHitch[] {
  return findHitches(frames.frameNs)
    .map((row): ExplainedHitch => {
      const cell = (column: keyof FrameTable): number => frames[column][row] as number;
      const extraWorkNs = cell('workNs') - medianAround(frames.workNs, row);
      const cause = causeOf(cell, medianAround(frames.frameNs, row), extraWorkNs);
      const named = cause === 'work' && cell('sectionGrowthNs') >= extraWorkNs * SECTION_SHARE;
      const section = named ? (sections[cell('section')] ?? null) : null;
      return {
        row,
        index: cell('index'),
        atNs: cell('atNs'),
        frameNs: cell('frameNs'),
        cause,
        section,
      };
    })
    .sort((a, b) => b.frameNs - a.frameNs);
}

function causeOf(
  cell: (column: keyof FrameTable) => number,
  usualNs: number,
  extraWorkNs: number,
): HitchCause {
  const excessNs = cell('frameNs') - usualNs;
  const afterWorkNs = cell('frameNs') - cell('workNs');
  // On a screen, work that overruns by a little costs a whole refresh.
  const missedRefresh = cell('workNs') > usualNs && afterWorkNs <= usualNs;
  const byWorkNs = missedRefresh || extraWorkNs >= excessNs * CAUSE_SHARE ? extraWorkNs : 0;
  if (cell('hidden') === 1 && byWorkNs <= 0) return 'hidden';
  // Lateness while this frame was still working is the work's doing.
  const lateNs = Math.min(cell('nextLateNs') || 0, afterWorkNs);
  const byLatenessNs = !missedRefresh && lateNs >= excessNs * CAUSE_SHARE ? lateNs : 0;
  const delayNs = Math.max(byWorkNs, byLatenessNs);
  // A collection shows as work or as lateness too, according to when it struck.
  if (cell('gcNs') >= (delayNs || excessNs) * CAUSE_SHARE) return 'gc';
  if (delayNs === 0) return 'unknown';
  return delayNs === byWorkNs ? 'work' : 'late';
}
