import { BeatCursor } from '../clock/beat-cursor.ts';
import type { Clock, Precision } from '../clock/clock.ts';
import {
  clockOrDefault,
  featuresOf,
  type RecurringWakeup,
  recurringWakeupOn,
} from '../clock/features.ts';
import { greater } from '../time/bigint-maths.ts';
import type { Cadence } from '../time/cadence.ts';
import { MAX_TICKS, saturatedTimeOf } from '../time/game-time.ts';
import { toNumber } from '../time/to-number.ts';
import type { Driver, Engine } from './engine.ts';
import type { FollowedTime } from './follow.ts';
import type { FrameRunner } from './frame-runner.ts';

/** How often a clock that can be set, and does not say so, is checked for having gone back. */
const SET_BACK_CHECK_TICKS = 100_000_000n;

/** Wakes for frames on the loop's clock. Beats that a slow frame has missed are passed over. */
export class ClockDriver implements Driver {
  readonly screen: null = null;
  readonly #engine: Engine;
  readonly #runner: FrameRunner;
  #wakeup: RecurringWakeup | undefined;
  #precision: Precision | undefined;
  #pending: boolean = false;
  #dueTicks: bigint = 0n;
  #beats: BeatCursor | undefined;
  #wentBack: boolean = false;
  /** On the followed clock, for the next step. */
  #stepWakeup: RecurringWakeup | undefined;
  #stepDueTicks: bigint = 0n;
  #wokeForStep: boolean = false;
  readonly #unwatch: (() => void) | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#runner = engine.runner;
    // The wake-up would wait for its deadline to come round again.
    this.#unwatch = watchSetBack(engine.runner.clock, () => {
      if (engine.runner.readClock() >= engine.runner.frameTicks) return;
      this.#wentBack = true;
      engine.plan();
    });
  }

  plan(): void {
    const { settings, frameTicks, timeline } = this.#runner;
    const { pace, followed } = settings;
    this.#stepWakeup?.cancel();
    this.#stepWakeup = undefined;
    let dueTicks = frameTicks;
    if (pace !== undefined && !settings.timedBySteps) {
      dueTicks = this.#nextBeat(pace, frameTicks);
    } else if (pace !== undefined) {
      this.#beats = undefined;
      const stepTicks = timeline.nextStepTicks(pace);
      if (followed === undefined) dueTicks += stepTicks - timeline.gameTicks;
      else dueTicks = this.#planFollowed(followed, pace, stepTicks);
    }
    this.#wakeAt(dueTicks, settings.precision);
  }

  cancel(): void {
    this.#wakeup?.cancel();
    this.#stepWakeup?.cancel();
    this.#unwatch?.();
  }

  lateNs(startTicks: bigint): number {
    const { settings, frameTicks } = this.#runner;
    if (settings.pace === undefined) return Number.NaN;
    const late =
      this.#wokeForStep && settings.followed
        ? settings.followed.readClock() - this.#stepDueTicks
        : startTicks - this.#dueTicks;
    // A followed clock that snaps forward leaves a step overdue by more than any wait took.
    return Math.max(Math.min(toNumber(late), toNumber(startTicks - frameTicks)), 0);
  }

  #wake(): void {
    this.#pending = false;
    this.#wokeForStep = false;
    this.#engine.runScheduledFrame(this);
  }

  #wakeForStep(): void {
    this.#wokeForStep = true;
    this.#engine.runScheduledFrame(this);
  }

  #nextBeat(pace: Cadence, frameTicks: bigint): bigint {
    if (!this.#beats?.follows(pace) || frameTicks < this.#beats.ticks) {
      this.#beats = new BeatCursor(pace, frameTicks);
    }
    this.#beats.passTo(frameTicks);
    return this.#beats.nextTicks;
  }

  /**
   * The followed clock wakes the frame of a step, however it slews. Returns when the loop's own
   * clock does, so that frames go on while the followed one is slow or stands still.
   */
  #planFollowed(followed: FollowedTime, step: Cadence, stepTicks: bigint): bigint {
    const { frameTicks, timeline, clock, settings } = this.#runner;
    const period = step.timeOf(1n);
    const stepDue = followed.clockTicksOf(stepTicks);
    if (stepDue === undefined || stepDue > MAX_TICKS) return frameTicks + period;
    // A frame just before the step's would be wasted.
    const longestWait = period + period / 2n;
    if (followed.clock === clock) {
      return stepDue - frameTicks <= longestWait
        ? greater(stepDue, frameTicks)
        : frameTicks + period;
    }
    this.#stepDueTicks = saturatedTimeOf(stepDue).ticks;
    this.#stepWakeup = recurringWakeupOn(
      followed.clock,
      () => this.#wakeForStep(),
      settings.precision,
    );
    this.#stepWakeup.set(this.#stepDueTicks);
    const near = !timeline.stoodStill && stepDue - followed.readClock() <= longestWait;
    return frameTicks + (near ? longestWait : period);
  }

  #wakeAt(plannedTicks: bigint, precision: Precision): void {
    let dueTicks = plannedTicks;
    if (this.#pending || this.#wentBack) {
      const nowTicks = this.#runner.readClock();
      this.#wentBack = nowTicks < this.#runner.frameTicks;
      if (dueTicks <= nowTicks || this.#wentBack) {
        // Setting it again at each change would put it off for as long as changes keep coming.
        if (this.#pending && this.#dueTicks <= nowTicks) return;
        dueTicks = nowTicks;
      }
    }
    if (this.#wakeup === undefined || precision !== this.#precision) {
      this.#wakeup?.cancel();
      this.#wakeup = recurringWakeupOn(this.#runner.clock, this.#wake.bind(this), precision);
      this.#precision = precision;
    }
    this.#dueTicks = dueTicks;
    // A deadline cut to the end of the range would be due for ever on a clock that is there.
    this.#pending = dueTicks <= MAX_TICKS;
    if (this.#pending) this.#wakeup.set(dueTicks);
    else this.#wakeup.cancel();
  }
}

/** Calls `watcher` when the clock may have gone back. Returns the way to stop watching. */
function watchSetBack(clock: Clock, watcher: () => void): (() => void) | undefined {
  const features = featuresOf(clock);
  if (!features.real || features.onPageTime) return features.watchSetBack?.(watcher);
  const steady = clockOrDefault(undefined);
  const checkLater = (): void => wakeup.set(steady.now().ticks + SET_BACK_CHECK_TICKS);
  const check = (): void => {
    checkLater();
    watcher();
  };
  const wakeup = recurringWakeupOn(steady, check, 'eco');
  wakeup.unref();
  checkLater();
  return (): void => wakeup.cancel();
}
