import { BeatCursor } from '../clock/beat-cursor.ts';
import { Scaler } from '../clock/scale.ts';
import type { Cadence } from '../time/cadence.ts';
import { UNCHECKED, UncheckedTime } from '../time/game-time.ts';
import { toNumber } from '../time/to-number.ts';
import type { Frame, Step } from './frame.ts';
import { MOST_STEPS, type Settings } from './settings.ts';
import { Smoother } from './smoother.ts';

/** 285 years: inside `GameTime` with room for rounding, and fewer than 2^53 of the shortest step. */
const LAST_TICKS = 9_000_000_000_000_000_000n;
const LAST_NS = 9e18;
/** The largest number below 1, which the last ticks of a step of months would round past. */
const HIGHEST_ALPHA = 0.999_999_999_999_999_9;

/**
 * The arithmetic of frames. It reads no clock and calls nothing back. A frame is `open`, then
 * `takeStep` while `stepDue`, then `close`.
 */
export class Timeline {
  realTicks: bigint = 0n;
  unscaledTicks: bigint = 0n;
  gameTicks: bigint = 0n;
  droppedTicks: bigint = 0n;
  droppedSteps: number = 0;
  frameIndex: number = 0;
  stepIndex: number = 0;
  /** At the latest step, so its `ticks` are the fixed time. */
  steps: BeatCursor;
  /** In unscaled time; undefined outside capture mode. */
  capture: BeatCursor | undefined;
  scaler: Scaler = new Scaler();
  smoother: Smoother = new Smoother();
  /** This frame's real delta. */
  realDeltaNs: number = 0;
  /** What this frame has dropped: real time, and the game time of steps. */
  overrunTicks: bigint = 0n;
  /** Game time never goes back behind where the frame began. */
  #startTicks: bigint = 0n;
  #startStepIndex: number = 0;
  #unscaledDelta: bigint = 0n;
  #unscaledDeltaNs: number = 0;
  #delta: bigint = 0n;

  constructor(steps: BeatCursor) {
    this.steps = steps;
  }

  get stepDue(): boolean {
    return this.steps.nextTicks <= this.gameTicks;
  }

  /** The game time until the next step of `step`, which the next frame will take up. */
  untilStep(step: Cadence): bigint {
    return this.#stepsOf(step).nextTicks - this.gameTicks;
  }

  /**
   * Moves all times but the fixed one. `realDelta` is undefined in a first frame. `runsSteps` says
   * that each step will cost a call. It throws before it changes anything.
   */
  open(
    realDelta: bigint | undefined,
    settings: Settings,
    refreshNs: number,
    runsSteps: boolean,
  ): void {
    const { scale, choices } = settings;
    const real = realDelta ?? 0n;
    const capture = this.#captureOf(settings.capture);
    const longest = settings.maxDeltaTicks(refreshNs);
    const cut = capture === undefined && real > longest;
    let unscaled = cut ? longest : real;
    if (capture !== undefined && realDelta !== undefined) {
      unscaled = capture.nextTicks - capture.ticks;
    }
    const realTicks = this.realTicks + real;
    const steps = this.#stepsOf(settings.step);
    const realNs = toNumber(real);
    const unscaledNs = cut || capture !== undefined ? toNumber(unscaled) : realNs;
    const { owedTicks } = this.smoother;
    // An upper bound, since smoothing may pay out all it owes.
    const reachNs = owedTicks > 0n ? unscaledNs + toNumber(owedTicks) : unscaledNs;
    const gameNs = toNumber(this.gameTicks) + reachNs * scale;
    // Only capture mode takes unscaled time ahead of real time.
    const unscaledEnds =
      (capture !== undefined || this.unscaledTicks > this.realTicks) &&
      toNumber(this.unscaledTicks) + reachNs > LAST_NS;
    if (realTicks > LAST_TICKS || gameNs > LAST_NS || unscaledEnds) {
      throw new RangeError('the frame would pass 285 years: lower its delta or timeScale');
    }
    const limited = choices.maxSteps <= MOST_STEPS;
    const mostNs = (MOST_STEPS + 1) * steps.cadence.seconds * 1e9;
    if (runsSteps && !limited && gameNs >= mostNs && gameNs - toNumber(steps.ticks) >= mostNs) {
      throw tooManySteps();
    }

    this.frameIndex++;
    this.steps = steps;
    this.capture = capture;
    this.realTicks = realTicks;
    this.realDeltaNs = realNs;
    this.overrunTicks = 0n;
    if (cut && !choices.paused) {
      this.overrunTicks = real - longest;
      this.droppedTicks += this.overrunTicks;
    }
    let smoothed = unscaled;
    if (realDelta !== undefined) {
      if (capture !== undefined) capture.advance();
      else smoothed = this.smoother.apply(unscaled, choices.smoothing, refreshNs);
    }
    this.#unscaledDelta = smoothed;
    this.#unscaledDeltaNs = smoothed === unscaled ? unscaledNs : toNumber(smoothed);
    this.unscaledTicks += smoothed;
    this.#startTicks = this.gameTicks;
    this.#startStepIndex = this.stepIndex;
    this.#delta = this.scaler.apply(smoothed, scale);
    this.gameTicks += this.#delta;
    if (limited) this.dropStepsBeyond(BigInt(choices.maxSteps));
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

  /** Leaves at most `kept` steps due, and takes the others off the game time. */
  dropStepsBeyond(kept: bigint): void {
    const { steps, gameTicks } = this;
    const due = steps.countUntil(gameTicks);
    if (due <= kept) return;
    const dueTicks = steps.timeAhead(due);
    this.droppedSteps += Number(due - kept);
    this.overrunTicks += dueTicks - steps.timeAhead(kept);
    // After a change to a shorter step, some may lie in time that an earlier frame has shown.
    const shown = steps.countUntil(this.#startTicks) - kept;
    if (shown > 0n) steps.skip(shown);
    const ticks = steps.timeAhead(kept) + gameTicks - dueTicks;
    // The steps of a rate differ by a tick, so what was left of one may fill another.
    const latest = steps.timeAhead(kept + 1n) - 1n;
    if (ticks < this.#startTicks) this.gameTicks = this.#startTicks;
    else this.gameTicks = ticks < latest ? ticks : latest;
    this.#delta = this.gameTicks - this.#startTicks;
  }

  close(): Frame {
    const { steps, gameTicks } = this;
    const unscaledDelta = new UncheckedTime(this.#unscaledDelta, UNCHECKED);
    const unscaledDt = this.#unscaledDeltaNs / 1e9;
    const same = this.#delta === this.#unscaledDelta;
    return {
      index: this.frameIndex,
      time: new UncheckedTime(gameTicks, UNCHECKED),
      delta: same ? unscaledDelta : new UncheckedTime(this.#delta, UNCHECKED),
      dt: same ? unscaledDt : toNumber(this.#delta) / 1e9,
      unscaledDelta,
      unscaledDt,
      alpha: Math.min(
        toNumber(gameTicks - steps.ticks) / toNumber(steps.nextTicks - steps.ticks),
        HIGHEST_ALPHA,
      ),
      steps: this.stepIndex - this.#startStepIndex,
    };
  }

  #stepsOf(step: Cadence): BeatCursor {
    return this.steps.follows(step) ? this.steps : new BeatCursor(step, this.steps.ticks);
  }

  #captureOf(cadence: Cadence | undefined): BeatCursor | undefined {
    if (cadence === undefined) return undefined;
    if (this.capture?.follows(cadence)) return this.capture;
    // If now is a beat as counted from zero, keep that count: it rounds as the steps do.
    const fromZero = new BeatCursor(cadence, 0n);
    fromZero.passTo(this.unscaledTicks);
    if (fromZero.ticks === this.unscaledTicks) return fromZero;
    return new BeatCursor(cadence, this.unscaledTicks);
  }
}

export function tooManySteps(): RangeError {
  return new RangeError(
    `a frame may run ${MOST_STEPS} steps at most: set maxSteps, or lower maxDelta or timeScale`,
  );
}
