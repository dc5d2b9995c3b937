import { quantile } from '../stats/sample.ts';
import type { Line } from './slew.ts';

/** The reading went from `fromMs` to `toMs`, at some local time between `beforeMs` and `afterMs`. */
export interface Change {
  readonly beforeMs: number;
  readonly afterMs: number;
  readonly fromMs: number;
  readonly toMs: number;
}

/** How much later than others a reading may come, from a busy audio thread, and mean nothing. */
export const JITTER_MS = 4;
/** The changes that are kept cover at least this long, and number at least this many. */
const WINDOW_MS = 2000;
const WINDOW_CHANGES = 32;
/** Changes that come faster are thinned out, which bounds the work for a source that is fine. */
const LEAST_APART_MS = 12;
const MOST_CHANGES = WINDOW_MS / LEAST_APART_MS;
/** A run that has lasted this long, and has more changes than this, shows the size of a step. */
const SETTLED_MS = 1000;
const FEW_CHANGES = 8;
/** Assumed until then. With no such limit, rare reads would take a pause for a long step. */
const USUAL_STEP_MS = 30;
/** The playback rates that browsers allow. */
const SLOWEST_RATE = 1 / 16;
const FASTEST_RATE = 16;
const LONGEST_STEP_MS = 1000;

/**
 * Finds the straight line over a staircase of readings. It fits the current run: the changes since
 * the last pause, seek or new rate. It reads no clock.
 */
export class MediaEstimator {
  line: Line;
  /** How far a reading can be behind the source; undefined until that has been seen to play. */
  stepMs: number | undefined;
  readonly #changes: Change[] = [];
  #runLength: number = 0;
  /** The step of the latest run that settled. */
  #settledStepMs: number | undefined;

  constructor(localMs: number, sourceMs: number) {
    this.line = { localMs, sourceMs, rate: 1 };
  }

  /** Returns false if the change was not worth a new fit. */
  add(change: Change): boolean {
    const changes = this.#changes;
    const soon = change.afterMs - (changes.at(-1)?.afterMs ?? -Infinity) < LEAST_APART_MS;
    if (soon && Math.abs(sizeOf(change)) < LEAST_APART_MS) return false;
    changes.push(change);
    while (changes.length > (spanOf(changes) > WINDOW_MS ? WINDOW_CHANGES : MOST_CHANGES)) {
      changes.shift();
    }

    const longer = changes.slice(-this.#runLength - 1);
    if (isSettled(longer)) {
      // The newer half may hold the start of a new rate, which would look like a larger step.
      const older = longer.slice(0, longer.length / 2);
      this.#settledStepMs = stepOf(older, leastSquaresRate(older));
    }
    const fittingRate = this.#rateOf(longer);
    const run = fittingRate === undefined ? [change] : longer;
    const rate = fittingRate ?? this.line.rate;
    this.#runLength = run.length;
    if (run.length > 1) {
      const stepMs = Math.max(stepOf(run, rate), this.#settledStepMs ?? 0);
      this.stepMs = Math.min(stepMs, LONGEST_STEP_MS);
    }

    const { highestMs, lowestMs } = boundsOf(run, rate);
    const sinceReadMs = (change.afterMs - change.beforeMs) * rate;
    const mostMs = Math.min(change.toMs + sinceReadMs, lowestMs + (this.stepMs ?? 0));
    this.line = { localMs: change.afterMs, sourceMs: (highestMs + mostMs) / 2, rate };
    return true;
  }

  /** The plainest rate that fits the run, or undefined if its newest change breaks it. */
  #rateOf(run: readonly Change[]): number | undefined {
    const recent = this.#changes.slice(-FEW_CHANGES);
    const stepMs = this.#settledStepMs ?? USUAL_STEP_MS;
    const fitted = leastSquaresRate(run);
    // A step is no larger than a change. Once it is measured, a fine source can be held closer.
    const measuredMs = isSettled(run) ? 1.5 * stepMs : Infinity;
    const deepestMs = Math.min(sizeAt(recent, 750), measuredMs);
    // A plain rate has to fit nearly as well as the best one, or as the last run did.
    const bestMs = Math.max(depthOf(run, fitted), stepMs);
    const allowedMs = Math.min(deepestMs, bestMs) + JITTER_MS * this.line.rate;
    // Reads that nearly keep time with the steps suggest a rate that is a few percent off.
    const plain = [this.line.rate, Math.round(fitted * 4) / 4, Math.round(fitted * 20) / 20];
    return [...plain, fitted].find(
      (rate) => rate >= SLOWEST_RATE && rate <= FASTEST_RATE && depthOf(run, rate) <= allowedMs,
    );
  }
}

function sizeOf({ fromMs, toMs }: Change): number {
  return toMs - fromMs;
}

function sizeAt(changes: readonly Change[], perMille: number): number {
  return quantile(new Float64Array(changes.map(sizeOf)).sort(), perMille);
}

function spanOf(changes: readonly Change[]): number {
  return (changes.at(-1) as Change).afterMs - (changes[0] as Change).afterMs;
}

function isSettled(run: readonly Change[]): boolean {
  return run.length > FEW_CHANGES && spanOf(run) > SETTLED_MS;
}

/** 1 if all the changes came at one time. */
function leastSquaresRate(run: readonly Change[]): number {
  const first = run[0] as Change;
  const meanMs = run.reduce((total, { afterMs }) => total + afterMs, 0) / run.length;
  let squares = 0;
  let products = 0;
  for (const { afterMs, toMs } of run) {
    squares += (afterMs - meanMs) ** 2;
    products += (afterMs - meanMs) * (toMs - first.toMs);
  }
  return squares > 0 ? products / squares : 1;
}

/** A run's readings, each carried on at one rate to the time of the newest. */
interface Bounds {
  /** The source is at least here. */
  readonly highestMs: number;
  /** It is at most a step further than this. */
  readonly lowestMs: number;
}

function boundsOf(run: readonly Change[], rate: number): Bounds {
  const nowMs = (run.at(-1) as Change).afterMs;
  let highestMs = -Infinity;
  let lowestMs = Infinity;
  for (const change of run) {
    const seenMs = change.toMs + (nowMs - change.afterMs) * rate;
    // The reading before the first change is no part of the run.
    const staleMs = change === run[0] ? seenMs : change.fromMs + (nowMs - change.beforeMs) * rate;
    highestMs = Math.max(highestMs, seenMs);
    lowestMs = Math.min(lowestMs, seenMs, staleMs);
  }
  return { highestMs, lowestMs };
}

/** How far the readings spread around a line of this rate. At the right one, that is a step. */
function depthOf(run: readonly Change[], rate: number): number {
  const { highestMs, lowestMs } = boundsOf(run, rate);
  return highestMs - lowestMs;
}

function stepOf(run: readonly Change[], rate: number): number {
  const depthMs = depthOf(run, rate);
  // Reads may miss a step's ends. A change of well under twice the depth is one step, and whole.
  const smallMs = sizeAt(run.slice(1), 250);
  return smallMs < 1.75 * depthMs ? Math.max(smallMs, depthMs) : depthMs;
}
