import { PATIENCE_NS } from './measure.ts';
import type { Findings, ProbeResult } from './report.ts';
import { formatSpan } from './rounding.ts';

/** 3% of a frame at 60 Hz. It parts the millisecond clocks from a page's 0.1 ms one. */
const COARSE_STEP_NS = 500_000;
/** Twice the most that NTP steers a clock by, and ten times the error of a poor crystal. */
const MOST_RATE_ERROR_PPM = 1000;
/** More than a thread takes to move between cores, so that it could see time go back. */
const MOST_CORE_SKEW_NS = 10_000;
/** Most of a frame at 60 Hz. */
const MOST_WANDER_NS = 10e6;
/** The OS moves its coarse clocks from an interrupt, which a busy host can hold up this long. */
const LONGEST_HOLD_UP_NS = 250e6;

/** Only what exceeds a limit by more than its uncertainty counts, so noise cannot condemn a clock. */
export function judge(findings: Findings): ProbeResult {
  const { resolutionNs, resolutionLimitedByReads } = findings;
  const result = (verdict: ProbeResult['verdict'], grounds: string[]): ProbeResult => ({
    ...findings,
    verdict,
    reasons: [...grounds, ...cautions(findings)],
  });
  const found = faults(findings);
  if (resolutionNs === null && findings.backwardSteps === 0) {
    return result('stuck', [`did not move in ${formatSpan(PATIENCE_NS)}`]);
  }
  if (resolutionNs === null || found.length > 0) return result('unsafe', found);
  const step = resolutionLimitedByReads
    ? `steps of ${formatSpan(resolutionNs)} or less (reads are too slow to show finer ones)`
    : `steps of ${formatSpan(resolutionNs)}`;
  return resolutionNs >= COARSE_STEP_NS
    ? result('coarse', [`${step}, too long to time a frame`])
    : result('good', [`steady, with ${step}`]);
}

function faults(findings: Findings): string[] {
  const { backwardSteps, driftPpm, driftUncertaintyPpm, resolutionNs, wanderNs, counter } =
    findings;
  const found: string[] = [];
  if (backwardSteps > 0) {
    const often = backwardSteps === 1 ? 'once, by' : `${backwardSteps} times, by up to`;
    found.push(`went back ${often} ${formatSpan(findings.longestBackwardStepNs)}`);
  }
  const coarse = (resolutionNs ?? 0) >= COARSE_STEP_NS;
  const spanNs = findings.offsets.atNs.at(-1) ?? 0;
  const holdUpPpm = coarse && findings.api !== null ? (LONGEST_HOLD_UP_NS / spanNs) * 1e6 : 0;
  if (exceeds(driftPpm, driftUncertaintyPpm, MOST_RATE_ERROR_PPM + holdUpPpm)) {
    found.push(`runs ${pace(driftPpm)} than the reference`);
  }
  if (!coarse && wanderNs > MOST_WANDER_NS) {
    found.push(`jumped or stalled, straying ${formatSpan(wanderNs)} from a steady rate`);
  }
  if (counter === null) return found;
  if (exceeds(counter.coreSkewNs, counter.coreSkewUncertaintyNs, MOST_CORE_SKEW_NS)) {
    found.push(`differs by ${formatSpan(counter.coreSkewNs)} between cores`);
  }
  if (exceeds(counter.loadShiftPpm, counter.loadShiftUncertaintyPpm, MOST_RATE_ERROR_PPM)) {
    found.push(`runs ${pace(counter.loadShiftPpm)} under load than idle`);
  }
  return found;
}

function cautions({ wallClock, counter }: Findings): string[] {
  if (wallClock) return ['a wall clock, which can be set back'];
  return counter ? ['the bare CPU counter, which may reset when the machine sleeps'] : [];
}

function exceeds(value: number | null, uncertainty: number | null, limit: number): value is number {
  return value !== null && Math.abs(value) - (uncertainty ?? 0) > limit;
}

function pace(ppm: number): string {
  return `${Number((Math.abs(ppm) / 1e4).toPrecision(3))}% ${ppm > 0 ? 'faster' : 'slower'}`;
}
