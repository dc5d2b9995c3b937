import { checkFunction, checkOptions } from '../check/arguments.ts';
import type { Clock, WakeOptions, Wakeup } from '../clock/clock.ts';
import { type GameTime, ticksOf } from '../time/game-time.ts';
import { Follower, type FollowerOptions, TICK_MS, Timescale } from './follower.ts';
import { MediaEstimator } from './media-estimator.ts';
import { lineAt, Slew } from './slew.ts';

/** Options of `MediaClock`. */
export interface MediaClockOptions extends FollowerOptions {
  /** The source's position, such as `() => seconds(audio.currentTime)`. It may move in steps. */
  readonly read: () => GameTime;
}

/** How often a pending wait looks for a seek. It divides no common block size. */
const POLL_MS = 17;

/** What is known from the first reading on. */
interface Tracking {
  readonly source: Timescale;
  readonly estimator: MediaEstimator;
  slew: Slew;
  readAtMs: number;
  readingMs: number;
  shownMs: number;
}

/**
 * Makes a coarse reading, such as a song's position, fine and even. It leads the reading by at most
 * one of its steps, and follows pauses, seeks and changes of rate. Disposing of it closes it.
 */
export class MediaClock implements Clock, Disposable {
  readonly #follower: Follower;
  readonly #read: () => GameTime;
  readonly #wakeAt: Clock['wakeAt'];
  #tracking: Tracking | undefined;

  constructor(options: MediaClockOptions) {
    checkOptions(options, '{ read: () => seconds(audio.currentTime) }');
    checkFunction(options.read, 'read');
    this.#read = options.read;
    this.#follower = new Follower(options);
    this.#wakeAt = this.#follower.serveWaits({
      now: () => this.#poll(),
      carrierTimeOf: (ticks: bigint) => this.#carrierTimeOf(ticks),
    });
    this.#follower.declare(this);
  }

  /** The source's position. It calls `read`, and never goes back except in a snap. */
  now(): GameTime {
    const { source, shownMs } = this.#update();
    return source.timeAt(shownMs);
  }

  /** See `Clock.wakeAt`. While a wait is pending, `read` is called about 60 times a second. */
  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    this.#update();
    return this.#wakeAt(deadline, callback, options);
  }

  /** The source's position at a recent time of the local clock, such as that of a key press. */
  fromLocal(time: GameTime): GameTime {
    const ticks = ticksOf(time, 'time');
    const { source, slew, readAtMs, shownMs } = this.#update();
    const localMs = this.#follower.local.msOf(ticks);
    // The slew runs on while the source stands still.
    const untilMs = Math.max(localMs - readAtMs, 0) * slew.target.rate;
    const positionMs = localMs < readAtMs ? Math.min(slew.at(localMs), shownMs) : shownMs + untilMs;
    return source.timeAt(positionMs);
  }

  /** Stops its tickers and loops, and cancels its other waits. It can still be read. */
  close(): void {
    this.#follower.close();
  }

  /** Closes it. */
  [Symbol.dispose](): void {
    this.close();
  }

  #update(): Tracking {
    const read = this.#read;
    const ticks = ticksOf(read(), 'the result of read()');
    const nowMs = this.#follower.nowMs();
    this.#tracking ??= startTracking(ticks, nowMs);
    const tracking = this.#tracking;
    const { estimator, readAtMs: beforeMs, readingMs: fromMs } = tracking;
    const toMs = tracking.source.msOf(ticks);
    tracking.readAtMs = nowMs;
    tracking.readingMs = toMs;
    const wasLearning = estimator.stepMs === undefined;
    const refitted = toMs !== fromMs && estimator.add({ beforeMs, afterMs: nowMs, fromMs, toMs });
    const snapMs = refitted ? this.#steer(tracking, nowMs - beforeMs, wasLearning) : 0;
    const limitMs = toMs + (estimator.stepMs ?? 0);
    tracking.shownMs = Math.max(Math.min(tracking.slew.at(nowMs), limitMs), tracking.shownMs);
    if (refitted) this.#follower.rearm();
    if (snapMs !== 0) this.#follower.reportSnap(snapMs);
    return tracking;
  }

  /** Returns the size of the snap, or 0. */
  #steer(tracking: Tracking, sinceReadMs: number, wasLearning: boolean): number {
    const { estimator, readAtMs: nowMs, shownMs } = tracking;
    const { line, interrupted } = estimator;
    const targetMs = lineAt(line, nowMs);
    // The slew runs on while the clock is held back. What it has not shown need not be slewed away.
    const onwardMs = shownMs + sinceReadMs * line.rate * (1 + this.#follower.maxSlew);
    const limitMs = interrupted ? targetMs : Math.max(targetMs, onwardMs);
    const fromMs = Math.max(Math.min(tracking.slew.at(nowMs), limitMs), shownMs);
    const snaps = Math.abs(fromMs - targetMs) > this.#follower.snapAboveMs;
    // Until the step is known the clock shows the bare readings, and there is no evenness to keep.
    const gapMs = snaps || (wasLearning && fromMs < targetMs) ? 0 : fromMs - targetMs;
    tracking.slew = new Slew(line, nowMs, gapMs, this.#follower.maxSlew);
    if (!snaps) return 0;
    tracking.shownMs = -Infinity;
    return targetMs - fromMs;
  }

  #poll(): GameTime {
    try {
      return this.now();
    } catch (error) {
      // One failed read must not end the polling.
      this.#follower.rearm();
      throw error;
    }
  }

  #carrierTimeOf(ticks: bigint): GameTime {
    const { source, slew, shownMs } = this.#tracking as Tracking;
    const { local } = this.#follower;
    const nowMs = this.#follower.nowMs();
    if (source.timeAt(shownMs).ticks >= ticks) return local.timeAt(nowMs);
    const leftMs = slew.localMsOf(source.msOf(ticks)) - nowMs;
    // An overdue source is late with a step, or paused: look again soon, and then ever less often.
    const delayMs = leftMs > -TICK_MS ? Math.max(leftMs, TICK_MS) : Math.max(-leftMs, 0.25);
    return local.timeAt(nowMs + Math.min(delayMs, POLL_MS));
  }
}

function startTracking(ticks: bigint, nowMs: number): Tracking {
  const estimator = new MediaEstimator(nowMs, 0);
  const slew = new Slew(estimator.line, nowMs, 0, 0);
  return {
    source: new Timescale(ticks),
    estimator,
    slew,
    readAtMs: nowMs,
    readingMs: 0,
    shownMs: 0,
  };
}
