import type { Clock } from '../clock/clock.ts';
import { type ClockFeatures, clockOrDefault, featuresOf } from '../clock/features.ts';
import { FrameStats, recordFrame } from '../stats/frame-stats.ts';
import { RateWindow } from '../stats/rate-window.ts';
import { greater, lesser } from '../time/bigint-maths.ts';
import { MAX_TICKS, saturatedTimeOf, ticksOf } from '../time/game-time.ts';
import { toNumber } from '../time/to-number.ts';
import type { FollowedTime } from './follow.ts';
import type { Frame, FrameEnd, Seek } from './frame.ts';
import type { GameLoopOptions } from './options.ts';
import { RefreshMeter } from './refresh-meter.ts';
import { countVisibilityChanges } from './screen.ts';
import { MOST_STEPS, type Settings, settingsOf } from './settings.ts';
import { type Callback, callbackOf, StepRunner } from './step-runner.ts';
import { checkFollowedTicks } from './timeline.ts';

/** `fixedFps` is measured over as long as `stats.fps`, so that the two can be shown together. */
const RATE_WINDOW_NS = 1e9;

/** A frame in plain numbers. The same object is filled in again for each frame. */
export class FrameReport {
  index: number = 0;
  /** When it began, on the loop's clock. */
  startNs: number = 0;
  realDeltaNs: number = 0;
  workNs: number = 0;
  /** NaN if it had no planned time. */
  lateNs: number = Number.NaN;
  steps: number = 0;
  droppedSteps: number = 0;
  /** It is the first since a start, so its delta means nothing. */
  first: boolean = false;
  /** The loop has a screen, and the page was hidden or shown since the last frame. */
  hidden: boolean = false;
}

export type FrameListener = (frame: Readonly<FrameReport>) => void;

/** What planned a frame. */
export interface FramePlan {
  /** NaN if the frame had no planned time. */
  lateNs(startTicks: bigint): number;
}

/** Puts a frame around the steps: reads the clocks before them, and renders and measures after. */
export class FrameRunner extends StepRunner {
  /** When the latest frame began, on the clock. */
  frameTicks: bigint = 0n;
  readonly clock: Clock;
  readonly stats: FrameStats = new FrameStats();
  readonly stepRate: RateWindow = new RateWindow(RATE_WINDOW_NS);
  readonly #features: ClockFeatures;
  readonly #update: Callback | undefined;
  readonly #render: Callback | undefined;
  readonly #onFrameEnd: Callback | undefined;
  #first: boolean = true;
  /** The timestamp that a host or a screen gave the latest frame. It may have another zero. */
  #stampTicks: bigint | undefined;
  /** The settings with the longest frame period that were in force since the latest frame. */
  #slowest: Settings | undefined;
  // These two are made at their first use, since each would be a cache miss in every frame.
  #meter: RefreshMeter | undefined;
  #report: FrameReport | undefined;
  #listeners: readonly { onEnd: FrameListener; onStart: (() => void) | undefined }[] = [];
  #visibilityChanges: number = 0;
  /** Whether a frame has taken its time from the followed clock yet. */
  #joined: boolean = false;

  constructor(options: GameLoopOptions) {
    const clock = clockOrDefault(options.clock);
    super(options, settingsOf(options, clock));
    this.clock = clock;
    this.#features = featuresOf(this.clock);
    this.#update = callbackOf(options, 'update');
    this.#render = callbackOf(options, 'render');
    this.#onFrameEnd = callbackOf(options, 'onFrameEnd');
    if (this.#onFrameEnd !== undefined) this.#report = new FrameReport();
  }

  get meter(): RefreshMeter {
    this.#meter ??= new RefreshMeter();
    return this.#meter;
  }

  /** The screen's period, or 0 if that is not known. */
  get refreshNs(): number {
    return this.#meter?.periodNs ?? 0;
  }

  readClock(): bigint {
    return ticksOf(this.clock.now(), 'clock.now()');
  }

  listen(onEnd: FrameListener, onStart?: () => void): () => void {
    const listener = { onEnd, onStart };
    this.#report ??= new FrameReport();
    this.#listeners = [...this.#listeners, listener];
    return (): void => {
      this.#listeners = this.#listeners.filter((other) => other !== listener);
    };
  }

  /** `waiting` says that the loop itself chose how long the present frame period is. */
  configure(settings: Settings, waiting: boolean): void {
    const old = this.settings;
    if (waiting && (!this.#slowest || this.#isSlower(old, this.#slowest))) this.#slowest = old;
    if (settings.screen !== old.screen) {
      this.#meter = undefined;
      this.#stampTicks = undefined;
    }
    if (settings.follow === null) this.#joined = false;
    this.settings = settings;
  }

  /** The next frame has a delta of zero. */
  restart(): void {
    this.#first = true;
  }

  /**
   * Returns the frame if it has no `plan`. If this throws with `busy` still set, the error is a callback's;
   * otherwise the frame was refused, and nothing has changed.
   */
  runFrame(
    stampTicks: bigint | undefined,
    deltaTicks: bigint | undefined,
    plan: FramePlan | undefined,
  ): Frame | undefined {
    const { timeline, settings } = this;
    const { droppedSteps } = timeline;
    const startTicks = this.readClock();
    const real = deltaTicks ?? this.#realDelta(startTicks, stampTicks);
    const report = this.#report;
    if (report !== undefined)
      report.lateNs = this.#first || !plan ? Number.NaN : plan.lateNs(startTicks);
    const maxDelta = this.#maxDeltaTicks(settings);
    let seek: Seek | undefined;
    if (real !== undefined && timeline.passSteadily(real, maxDelta, settings)) {
      timeline.passGameTime(settings, this.gameClock.ticks);
    } else {
      seek = this.#moveTimes(real, maxDelta, settings);
    }
    for (const { onStart } of this.#listeners) onStart?.();
    this.frameTicks = startTicks;
    this.#stampTicks = stampTicks;
    this.#first = false;
    // A screen's driver hears the refreshes between frames too, and feeds the meter itself.
    const measures = settings.screen === null ? settings.smoothing === 'vsync' : plan === undefined;
    if (measures && real !== undefined) this.meter.add(toNumber(real));

    this.simulate(seek, settings);
    let frame: Frame | undefined;
    if (plan === undefined || this.#update !== undefined || this.#render !== undefined) {
      frame = timeline.toFrame();
      this.call(this.#update, 'update', frame);
      this.call(this.#render, 'render', frame);
    }
    this.#measure(real, settings, report, timeline.droppedSteps - droppedSteps);
    this.busy = false;
    return frame;
  }

  /** Timestamps are subtracted only from each other: they may not share the clock's zero. */
  #realDelta(startTicks: bigint, stampTicks: bigint | undefined): bigint | undefined {
    if (this.#first) return undefined;
    const elapsed =
      stampTicks !== undefined && this.#stampTicks !== undefined
        ? stampTicks - this.#stampTicks
        : startTicks - this.frameTicks;
    return lesser(greater(elapsed, 0n), MAX_TICKS);
  }

  #moveTimes(real: bigint | undefined, maxDelta: bigint, settings: Settings): Seek | undefined {
    const { timeline } = this;
    const { followed } = settings;
    const follows = followed !== undefined && !settings.paused;
    const followedTicks = follows ? checkFollowedTicks(followed.readGameTicks()) : 0n;
    if (real !== undefined) {
      timeline.checkFrame(real, maxDelta, settings, this.fixedUpdate !== undefined);
    }
    timeline.passRealTime(real, maxDelta, settings, this.#meter?.evenPeriodNs ?? 0);
    this.#slowest = undefined;
    if (follows) return this.#follow(followed, followedTicks, maxDelta);
    timeline.passGameTime(settings, this.gameClock.ticks);
    return undefined;
  }

  #follow(followed: FollowedTime, ticks: bigint, maxDelta: bigint): Seek | undefined {
    const { timeline } = this;
    // A loop that starts late has missed nothing, so it runs no burst of steps, however short.
    const mostSteps =
      this.#first && !this.#joined ? 0 : Math.min(this.settings.maxSteps, MOST_STEPS);
    const seek = timeline.follow(ticks, followed.widestGap(maxDelta), mostSteps, this.#joined);
    if (seek !== undefined) this.gameClock.setTo(timeline.steps.ticks);
    this.#joined = true;
    return seek;
  }

  /** Time that the loop has spent waiting at a slower rate is no overrun at the new one. */
  #maxDeltaTicks(settings: Settings): bigint {
    const { refreshNs } = this;
    const ticks = settings.maxDeltaTicks(refreshNs);
    const slowest = this.#slowest;
    if (slowest === undefined || !this.#isSlower(slowest, settings)) return ticks;
    return greater(
      ticks,
      lesser(slowest.twoFramesTicks(refreshNs), slowest.maxDeltaTicks(refreshNs)),
    );
  }

  #isSlower(a: Settings, b: Settings): boolean {
    return a.twoFramesTicks(this.refreshNs) > b.twoFramesTicks(this.refreshNs);
  }

  #measure(
    real: bigint | undefined,
    settings: Settings,
    report: FrameReport | undefined,
    droppedSteps: number,
  ): void {
    const realNs = real === undefined ? 0 : toNumber(real);
    const workNs = this.sinceFrameNs();
    const steps = this.timeline.stepsInFrame;
    const hidden = settings.screen !== null && this.#visibilityChanged();
    if (real !== undefined && !hidden) {
      recordFrame(this.stats, realNs, workNs);
      if (!this.interrupted) this.stepRate.add(steps, realNs);
    }
    if (report === undefined) return;
    report.index = this.timeline.frameIndex;
    report.startNs = toNumber(this.frameTicks);
    report.realDeltaNs = realNs;
    report.workNs = workNs;
    report.steps = steps;
    report.droppedSteps = droppedSteps;
    report.first = real === undefined;
    report.hidden = hidden;
    for (const { onEnd } of this.#listeners) onEnd(report);
    if (this.#onFrameEnd === undefined) return;
    this.call(this.#onFrameEnd, 'onFrameEnd', frameEndOf(report, real ?? 0n));
  }

  /** 0 if a callback has closed the clock, which then refuses to be read. */
  sinceFrameNs(): number {
    const { nowMs, closed } = this.#features;
    if (closed?.aborted) return 0;
    const elapsedNs = nowMs
      ? Math.round(nowMs() * 1e6 - toNumber(this.frameTicks))
      : toNumber(this.readClock() - this.frameTicks);
    return Math.max(elapsedNs, 0);
  }

  #visibilityChanged(): boolean {
    const before = this.#visibilityChanges;
    this.#visibilityChanges = countVisibilityChanges();
    return this.#visibilityChanges !== before;
  }
}

function frameEndOf(report: FrameReport, realTicks: bigint): FrameEnd {
  const { index, steps, workNs, lateNs, droppedSteps } = report;
  return {
    index,
    steps,
    realDelta: saturatedTimeOf(realTicks),
    work: saturatedTimeOf(BigInt(workNs)),
    late: Number.isNaN(lateNs) ? null : saturatedTimeOf(BigInt(lateNs)),
    droppedSteps,
  };
}
