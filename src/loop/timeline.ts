import { outOfRange } from '../check/arguments.ts';
import { BeatCursor } from '../clock/beat-cursor.ts';
import { Scaler } from '../clock/scale.ts';
import { greater, lesser } from '../time/bigint-maths.ts';
import type { Cadence } from '../time/cadence.ts';
import { UNCHECKED, UncheckedTime } from '../time/game-time.ts';
import { toNumber } from '../time/to-number.ts';
import type { Frame, Seek, Step } from './frame.ts';
import { MOST_STEPS, type Settings } from './settings.ts';
import { Smoother } from './smoother.ts';

/** 285 years: inside `GameTime` with room for rounding, and fewer than 2^53 of the shortest step. */
const LAST_TICKS = 9_000_000_000_000_000_000n;
const LAST_NS = 9e18;
/** At any scale a second fits in the room above `LAST_TICKS`, and V8 stores it without allocating. */
const MOST_STEADY_NS = 1e9;
/** The largest number below 1, which the last ticks of a step of months would round past. */
const HIGHEST_ALPHA = 0.999_999_999_999_999_9;

/**
 * The arithmetic of frames. It reads no clock and calls nothing back. A frame is `checkFrame`,
 * `passRealTime`, and `passGameTime` or `follow`, and then `takeStep` while `stepDue`.
 */
export class Timeline {
  // What a steady frame touches comes first, to share cache lines.
  gameTicks: bigint = 0n;
  frameIndex: number = 0;
  stepIndex: number = 0;
  droppedSteps: number = 0;
  /** At the latest step, so its `ticks` are the fixed time. */
  steps: BeatCursor;
  /** What this frame has dropped: real time, and the game time of steps. */
  overrunTicks: bigint = 0n;
  /** The game time and the step that this frame counts from. */
  #startTicks: bigint = 0n;
  #startStepIndex: number = 0;
  #unscaledDelta: bigint = 0n;
  /** The settings of the latest frame, if frames under them may pass steadily. */
  #steadyUnder: Settings | undefined;
  /** What steady frames have yet to add to real and unscaled time. Each sum would be allocated. */
  #steadyRealNs: number = 0;
  #steadyUnscaledNs: number = 0;
  /** In unscaled time; undefined outside capture mode. */
  capture: BeatCursor | undefined;
  #realTicks: bigint;
  #unscaledTicks: bigint;
  droppedTicks: bigint = 0n;
  scaler: Scaler = new Scaler();
  smoother: Smoother = new Smoother();

  constructor(steps: BeatCursor, realTicks: bigint = 0n, unscaledTicks: bigint = 0n) {
    this.steps = steps;
    this.#realTicks = realTicks;
    this.#unscaledTicks = unscaledTicks;
  }

  get realTicks(): bigint {
    return this.#realTicks + BigInt(this.#steadyRealNs);
  }

  get unscaledTicks(): bigint {
    return this.#unscaledTicks + BigInt(this.#steadyUnscaledNs);
  }

  get stepDue(): boolean {
    return this.steps.nextTicks <= this.gameTicks;
  }

  /** Whether real time passed in the latest frame and game time did not. */
  get stoodStill(): boolean {
    return this.#unscaledDelta > 0n && this.gameTicks === this.#startTicks;
  }

  get stepsInFrame(): number {
    return this.stepIndex - this.#startStepIndex;
  }

  /** The game time of the next step, if steps are of this length. */
  nextStepTicks(step: Cadence): bigint {
    return this.#stepsOf(step).nextTicks;
  }

  /**
   * Does what `checkFrame` and `passRealTime` do, for a short frame under the settings of the last
   * one: it needs no check, clamp or smoothing. Returns false if this frame is not of that kind.
   */
  passSteadily(real: bigint, maxDelta: bigint, settings: Settings): boolean {
    if (settings !== this.#steadyUnder || real > maxDelta) return false;
    const { capture } = this;
    const unscaled = capture === undefined ? real : capture.nextTicks - capture.ticks;
    const realNs = this.#steadyRealNs + toNumber(real);
    const unscaledNs = capture ? this.#steadyUnscaledNs + toNumber(unscaled) : realNs;
    if (realNs > MOST_STEADY_NS || unscaledNs > MOST_STEADY_NS) return false;
    this.#open();
    capture?.advance();
    this.#steadyRealNs = realNs | 0;
    this.#steadyUnscaledNs = unscaledNs | 0;
    this.#unscaledDelta = unscaled;
    return true;
  }

  /** Refuses a frame that would overflow, or hang if each step costs a call. Changes nothing. */
  checkFrame(real: bigint, maxDelta: bigint, settings: Settings, callsEachStep: boolean): void {
    const { capture, step, followed } = settings;
    // An upper bound on the unscaled delta, since smoothing may pay out all it owes.
    const reach = capture
      ? capture.wholeTicks
      : lesser(real, maxDelta) + greater(this.smoother.owedTicks, 0n);
    const beyond = this.#realTicks + real > LAST_TICKS || this.#unscaledTicks + reach > LAST_TICKS;
    const gameNs = followed ? 0 : toNumber(this.gameTicks) + toNumber(reach) * settings.scale;
    if (beyond || gameNs > LAST_NS) {
      throw pastTheEnd('the frame', 'lower its delta or timeScale');
    }
    const mostNs = (MOST_STEPS + 1) * step.seconds * 1e9;
    if (gameNs < mostNs || !callsEachStep || settings.stepLimit !== undefined) return;
    if (gameNs - toNumber(this.steps.ticks) >= mostNs) throw tooManySteps();
  }

  /** Opens a frame, and moves real and unscaled time. `real` is undefined in a first frame. */
  passRealTime(
    real: bigint | undefined,
    maxDelta: bigint,
    settings: Settings,
    refreshNs: number,
  ): void {
    this.#open();
    this.#steadyUnder = undefined;
    if (this.#steadyRealNs + this.#steadyUnscaledNs > 0) {
      this.#realTicks = this.realTicks;
      this.#unscaledTicks = this.unscaledTicks;
      this.#steadyRealNs = 0;
      this.#steadyUnscaledNs = 0;
    }
    this.steps = this.#stepsOf(settings.step);
    this.capture = settings.capture && this.#captureOf(settings.capture);
    if (real === undefined) {
      this.#unscaledDelta = 0n;
      return;
    }
    this.#realTicks += real;
    this.#unscaledDelta = this.capture
      ? nextBeatOf(this.capture)
      : this.smoother.apply(this.#clamp(real, maxDelta, settings), settings.smoothing, refreshNs);
    this.#unscaledTicks += this.#unscaledDelta;
    if (settings.steady && this.smoother.owedTicks === 0n) this.#steadyUnder = settings;
  }

  /** Adds the scaled delta. Dropping steps never takes game time back behind `shownTicks`. */
  passGameTime({ scale, stepLimit }: Settings, shownTicks: bigint): void {
    const delta = this.#unscaledDelta;
    this.gameTicks += scale === 1 ? delta : this.scaler.apply(delta, scale);
    if (stepLimit !== undefined) this.#dropStepsBeyond(stepLimit, shownTicks);
  }

  /**
   * Takes game time to `ticks`, or waits for them. It seeks instead if the gap is wider than
   * `widestGap`, holds more than `mostSteps`, or if its steps are not those counted from zero.
   */
  follow(ticks: bigint, widestGap: bigint, mostSteps: number, joined: boolean): Seek | undefined {
    const { steps, stepIndex: from } = this;
    const { cadence } = steps;
    const gap = ticks - this.gameTicks;
    const due = steps.countUntil(ticks);
    const tooFar = due > mostSteps || gap < -widestGap || (gap > widestGap && due > 0n);
    const onGrid = steps.ticks * cadence.beats - steps.rounding === BigInt(from) * cadence.ticks;
    // The real time that maxDelta cut is not lost to a game time that is read from a clock.
    this.overrunTicks = 0n;
    if (onGrid && !tooFar) {
      if (gap > 0n) this.gameTicks = ticks;
      return undefined;
    }
    const to = Number(cadence.countAt(ticks));
    this.seek(cadence, to);
    this.gameTicks = ticks;
    if (joined && to > from) {
      this.droppedSteps += to - from;
      this.overrunTicks = this.steps.ticks - cadence.timeOf(BigInt(from));
    }
    return { from, to };
  }

  seek(step: Cadence, stepIndex: number): void {
    const steps = new BeatCursor(step, 0n);
    steps.skip(BigInt(stepIndex));
    if (steps.ticks > LAST_TICKS) throw outOfRange('stepIndex', 'within 285 years', stepIndex);
    this.steps = steps;
    this.#steadyUnder = undefined;
    this.stepIndex = stepIndex;
    this.gameTicks = steps.ticks;
    this.scaler = new Scaler();
    this.#startTicks = steps.ticks;
    this.#startStepIndex = stepIndex;
  }

  /** Prepares for `count` steps outside a frame. */
  beginSteps(step: Cadence, count: number): void {
    const steps = this.#stepsOf(step);
    if (steps.timeAhead(BigInt(count)) > LAST_TICKS) throw pastTheEnd('the steps', 'lower count');
    this.steps = steps;
  }

  takeStep(): Step {
    const { steps } = this;
    steps.advance();
    const time = new UncheckedTime(steps.ticks, UNCHECKED);
    return { index: ++this.stepIndex, time, dt: steps.cadence.seconds };
  }

  /** Takes all steps up to `ticks` at once, for when nothing happens in them. */
  passSteps(ticks: bigint): void {
    this.stepIndex += this.steps.passTo(ticks);
  }

  /**
   * After a stop or an error: takes the steps beyond `shownTicks` off the game time, which ends
   * between the two arguments. Returns how many that were.
   */
  cutShort(shownTicks: bigint, latestTicks: bigint): number {
    const owed = this.steps.countUntil(shownTicks);
    const due = this.steps.countUntil(this.gameTicks);
    const ticks = this.#ticksWithout(due, owed);
    this.gameTicks = greater(lesser(ticks, latestTicks), shownTicks);
    return Number(due - owed);
  }

  toFrame(): Frame {
    const { steps, gameTicks } = this;
    const unscaledDelta = new UncheckedTime(this.#unscaledDelta, UNCHECKED);
    const unscaledDt = toNumber(this.#unscaledDelta) / 1e9;
    const deltaTicks = gameTicks - this.#startTicks;
    const delta =
      deltaTicks === this.#unscaledDelta
        ? unscaledDelta
        : new UncheckedTime(greater(deltaTicks, 0n), UNCHECKED);
    return {
      index: this.frameIndex,
      time: new UncheckedTime(gameTicks, UNCHECKED),
      delta,
      dt: delta === unscaledDelta ? unscaledDt : toNumber(delta.ticks) / 1e9,
      unscaledDelta,
      unscaledDt,
      alpha: Math.min(
        toNumber(gameTicks - steps.ticks) / toNumber(steps.nextTicks - steps.ticks),
        HIGHEST_ALPHA,
      ),
      steps: this.stepsInFrame,
    };
  }

  #open(): void {
    this.frameIndex++;
    this.overrunTicks = 0n;
    this.#startTicks = this.gameTicks;
    this.#startStepIndex = this.stepIndex;
  }

  #clamp(real: bigint, maxDelta: bigint, settings: Settings): bigint {
    if (real <= maxDelta) return real;
    if (!settings.paused) {
      this.overrunTicks = real - maxDelta;
      this.droppedTicks += this.overrunTicks;
    }
    return maxDelta;
  }

  #dropStepsBeyond(kept: bigint, shownTicks: bigint): void {
    const { steps } = this;
    const due = steps.countUntil(this.gameTicks);
    if (due <= kept) return;
    this.droppedSteps += Number(due - kept);
    this.overrunTicks += steps.timeAhead(due) - steps.timeAhead(kept);
    // After a change to a shorter step, some may lie in time that an earlier frame has shown.
    const shown = greater(steps.countUntil(shownTicks) - kept, 0n);
    if (shown > 0n) steps.skip(shown);
    this.gameTicks = greater(this.#ticksWithout(due - shown, kept), shownTicks);
  }

  /** The game time if only `kept` of the `due` steps were due, with the same part of a step over. */
  #ticksWithout(due: bigint, kept: bigint): bigint {
    const { steps } = this;
    const ticks = this.gameTicks - steps.timeAhead(due) + steps.timeAhead(kept);
    // The steps of a rate differ by a tick, so what was left of one may fill another.
    return lesser(ticks, steps.timeAhead(kept + 1n) - 1n);
  }

  #stepsOf(step: Cadence): BeatCursor {
    return this.steps.follows(step) ? this.steps : new BeatCursor(step, this.steps.ticks);
  }

  #captureOf(cadence: Cadence): BeatCursor {
    if (this.capture?.follows(cadence)) return this.capture;
    // If now is a beat as counted from zero, keep that count: it rounds as the steps do.
    const fromZero = new BeatCursor(cadence, 0n);
    fromZero.passTo(this.unscaledTicks);
    if (fromZero.ticks === this.unscaledTicks) return fromZero;
    return new BeatCursor(cadence, this.unscaledTicks);
  }
}

/** Moves on by one beat, and returns its length. */
function nextBeatOf(beats: BeatCursor): bigint {
  const length = beats.nextTicks - beats.ticks;
  beats.advance();
  return length;
}

export function checkFollowedTicks(ticks: bigint): bigint {
  if (ticks > LAST_TICKS) throw pastTheEnd('the frame', 'set follow.origin, or lower follow.scale');
  return ticks;
}

function pastTheEnd(what: string, remedy: string): RangeError {
  return new RangeError(`${what} would pass 285 years: ${remedy}`);
}

export function tooManySteps(): RangeError {
  return new RangeError(
    `a frame may run ${MOST_STEPS} steps at most: set maxSteps, or lower maxDelta or timeScale`,
  );
}
