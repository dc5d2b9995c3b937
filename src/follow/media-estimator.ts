import { quantile } from '../stats/sample.ts';
import { sorted } from './band-fit.ts';
import { type Line, lineAt } from './slew.ts';

/** The reading went from `fromMs` to `toMs`, at some local time between `beforeMs` and `afterMs`. */
export interface Change {
  readonly beforeMs: number;
  readonly afterMs: number;
  readonly fromMs: number;
  readonly toMs: number;
}

/** The changes that are kept cover at least this long, and number at least this many. */
const WINDOW_MS = 2000;
const WINDOW_CHANGES = 32;
/** Changes that come faster are thinned out, which bounds the work for a source that is fine. */
const LEAST_APART_MS = 12;
/** While nothing surprising happens. */
const REFIT_EVERY_MS = 250;
/** Fewer changes than this fit any rate, and so cannot tell a new rate from a seek. */
const CHANGES_FOR_A_RATE = 3;
/** The playback rates that browsers allow. */
const SLOWEST_RATE = 1 / 16;
const FASTEST_RATE = 16;
const LONGEST_STEP_MS = 1000;

/** Where the source can be at the newest change's time, going by some changes and a rate. */
interface Fit {
  readonly changes: readonly Change[];
  readonly rate: number;
  /** It had reached each reading by the time that was seen. */
  readonly leastMs: number;
  /** It had not reached it at the read before. */
  readonly mostMs: number;
  /** How far the changes are from lying on one line. */
  readonly misfitMs: number;
}

/** Finds the straight line under a staircase of readings. It reads no clock. */
export class MediaEstimator {
  line: Line;
  /** How far the source moves at a time; undefined until it has been seen to play. */
  stepMs: number | undefined;
  /** The newest changes do not continue the older ones: a pause, a seek or a new rate. */
  interrupted: boolean = false;
  #changes: Change[] = [];
  /** How many of them the line rests on. */
  #fitted: number = 0;

  constructor(localMs: number, sourceMs: number) {
    this.line = { localMs, sourceMs, rate: 1 };
  }

  /** Returns false if the change was not worth a new fit. */
  add(change: Change): boolean {
    const changes = this.#changes;
    const soon = change.afterMs - (changes.at(-1)?.afterMs ?? -Infinity) < LEAST_APART_MS;
    if (soon && Math.abs(change.toMs - change.fromMs) < LEAST_APART_MS) return false;
    changes.push(change);
    const expired = (): boolean => (changes[0] as Change).afterMs < change.afterMs - WINDOW_MS;
    while (changes.length > (expired() ? WINDOW_CHANGES : WINDOW_MS / LEAST_APART_MS))
      changes.shift();

    if (this.#foresaw(change)) return false;

    const fit = this.#longestFit();
    const { rate, leastMs } = fit;
    const positionOf = (sourceMs: number, localMs: number): number =>
      sourceMs + (change.afterMs - localMs) * rate;
    const steady = fit.changes.slice(1);
    const lowestMs = Math.min(
      positionOf(change.toMs, change.afterMs),
      ...steady.map(({ fromMs, beforeMs }) => positionOf(fromMs, beforeMs)),
    );
    if (steady.length > 0) this.#measureStep(steady, rate, leastMs - lowestMs);
    const mostMs = Math.min(fit.mostMs, lowestMs + (this.stepMs ?? 0));
    // If readings come late by varying amounts, the limits cross. The lower never runs into a step.
    const sourceMs = Math.min(mostMs, (leastMs + mostMs) / 2);
    this.line = { localMs: change.afterMs, sourceMs, rate };
    this.#fitted = fit.changes.length;
    this.interrupted = this.#fitted < CHANGES_FOR_A_RATE;
    return true;
  }

  /** Whether a settled and recent line passes through the change. */
  #foresaw({ beforeMs, afterMs, toMs }: Change): boolean {
    const { line, stepMs = 0 } = this;
    const leadMs = lineAt(line, afterMs) - toMs;
    const fresh = this.#fitted >= WINDOW_CHANGES && afterMs - line.localMs < REFIT_EVERY_MS;
    return fresh && leadMs >= 0 && leadMs <= stepMs && lineAt(line, beforeMs) <= toMs;
  }

  /** Over as many of the newest changes as lie on one line. */
  #longestFit(): Fit {
    const all = this.#changes;
    const scatterMs = this.#scatterMs();
    const stepMs = this.stepMs ?? Infinity;
    let fit = fitAt(all.slice(-1), this.line.rate, stepMs);
    for (let count = 2; count < 1.5 * all.length; count = Math.ceil(count * 1.5)) {
      const changes = all.slice(-count);
      if (changes.some(({ fromMs, toMs }, index) => index > 0 && toMs < fromMs)) break;
      const longer = this.#ratesOf(changes, scatterMs)
        .map((rate) => fitAt(changes, rate, stepMs))
        .find(({ misfitMs }) => misfitMs <= 1 + scatterMs);
      if (longer === undefined && count >= CHANGES_FOR_A_RATE) break;
      fit = longer ?? fit;
    }
    return fit;
  }

  /** The width of the noise in when readings are first seen, at any rate and despite a few seeks. */
  #scatterMs(): number {
    const changes = this.#changes;
    const misses = changes.slice(2).map((last, index) => {
      const first = changes[index] as Change;
      const middle = changes[index + 1] as Change;
      const share = (middle.afterMs - first.afterMs) / (last.afterMs - first.afterMs || 1);
      return Math.abs(middle.toMs - first.toMs - share * (last.toMs - first.toMs));
    });
    return misses.length < 6 ? 0 : 3 * quantile(sorted(misses), 650);
  }

  /** The rates to try: usual ones that are within the noise of the least-squares rate, then that. */
  #ratesOf(changes: readonly Change[], scatterMs: number): number[] {
    const soFar = this.line.rate;
    const first = changes[0] as Change;
    const last = changes.at(-1) as Change;
    const meanMs = changes.reduce((total, { afterMs }) => total + afterMs, 0) / changes.length;
    let squares = 0;
    let products = 0;
    for (const { afterMs, toMs } of changes) {
      squares += (afterMs - meanMs) ** 2;
      products += (afterMs - meanMs) * (toMs - first.toMs);
    }
    const rate = products / squares;
    if (!(rate >= SLOWEST_RATE && rate <= FASTEST_RATE)) return [soFar];
    // A short seek makes one change fast, and a new rate makes them all so.
    const paces = changes.slice(1).map(({ toMs, afterMs }, index) => {
      const before = changes[index] as Change;
      return (toMs - before.toMs) / (afterMs - before.afterMs);
    });
    if (rate > 2 * quantile(sorted(paces), 500)) return [soFar];
    if (changes.length < CHANGES_FOR_A_RATE) {
      // A step that comes early is no pause, and seldom a seek.
      const oneStep = changes.every(
        ({ fromMs, toMs }) => toMs > fromMs && toMs - fromMs < 1.5 * (this.stepMs ?? 0),
      );
      if (!oneStep || !isOneStep(last, rate) || rate < 1.25 * soFar) return [soFar];
    }
    // Reads that keep time with the steps all see them equally late, and then all less so.
    const unseenMs = isOneStep(last, rate) ? (last.afterMs - last.beforeMs) * rate : 0;
    const marginOfError = Math.max(
      scatterMs / Math.sqrt(squares),
      (1.7 * unseenMs) / (last.afterMs - first.afterMs),
    );
    const usual = [1, Math.round(rate * 4) / 4, Math.round(rate * 20) / 20];
    if (changes.length < WINDOW_CHANGES / 4) usual.unshift(soFar);
    return [
      ...new Set(usual.filter((near) => near > 0 && Math.abs(near - rate) <= marginOfError)),
      rate,
    ];
  }

  /** Between slow reads there may be many steps, and then the staircase's depth tells their size. */
  #measureStep(changes: readonly Change[], rate: number, depthMs: number): void {
    const sizeMs = ({ fromMs, toMs }: Change): number => toMs - fromMs;
    const singles = changes.filter((change) => isOneStep(change, rate));
    const soFarMs = changes.length < WINDOW_CHANGES ? (this.stepMs ?? 0) : 0;
    const stepMs =
      singles.length > changes.length / 4
        ? Math.max(...singles.map(sizeMs))
        : Math.min(Math.max(depthMs, soFarMs), quantile(sorted(changes.map(sizeMs)), 500));
    this.stepMs = Math.min(stepMs, LONGEST_STEP_MS);
  }
}

/** It is, for certain, if it came in under half the time that it covers. */
function isOneStep({ beforeMs, afterMs, fromMs, toMs }: Change, rate: number): boolean {
  return 2 * (afterMs - beforeMs) * rate <= toMs - fromMs;
}

function fitAt(changes: readonly Change[], rate: number, stepMs: number): Fit {
  const nowMs = (changes.at(-1) as Change).afterMs;
  let leastMs = -Infinity;
  let mostMs = Infinity;
  let lowestSeenMs = Infinity;
  for (const { beforeMs, afterMs, toMs } of changes) {
    const seenMs = toMs + (nowMs - afterMs) * rate;
    leastMs = Math.max(leastMs, seenMs);
    lowestSeenMs = Math.min(lowestSeenMs, seenMs);
    mostMs = Math.min(mostMs, toMs + (nowMs - beforeMs) * rate);
  }
  const misfitMs = leastMs - Math.min(mostMs, lowestSeenMs + stepMs);
  return { changes, rate, leastMs, mostMs, misfitMs };
}
