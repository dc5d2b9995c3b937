import { checkOptions, checkSignal } from '../check/arguments.ts';
import { BeatCursor } from '../clock/beat-cursor.ts';
import type { Clock, Precision } from '../clock/clock.ts';
import { clockOrDefault } from '../clock/features.ts';
import { FrameStats, recordFrame } from '../stats/frame-stats.ts';
import { RateWindow } from '../stats/rate-window.ts';
import type { Cadence } from '../time/cadence.ts';
import { type GameTime, saturatedTimeOf, ticksOf, ticksWithin, timeOf } from '../time/game-time.ts';
import type { Period, Rate } from '../time/rate.ts';
import { toNumber } from '../time/to-number.ts';
import { watchAbort } from '../wait/abort.ts';
import { ClockDriver } from './clock-driver.ts';
import type { DrivenLoop, Driver } from './driver.ts';
import type { Frame } from './frame.ts';
import { FrameRunner } from './frame-runner.ts';
import type { FrameOptions, GameLoopOptions, Smoothing } from './options.ts';
import { RefreshMeter } from './refresh-meter.ts';
import type { FrameScreen } from './screen.ts';
import { ScreenDriver } from './screen-driver.ts';
import { type Choices, choicesOf, Settings } from './settings.ts';
import { type LoopSnapshot, snapshotOf, timelineOf } from './snapshot.ts';
import { Timeline } from './timeline.ts';

/** `fixedFps` is measured over as long as `stats.fps`, so that the two can be shown together. */
const RATE_WINDOW_NS = 1e9;

/**
 * A game loop with a fixed step, which neither drifts nor loses time unaccounted. Settings can be
 * written at any moment, and take effect from the next frame.
 */
export class GameLoop implements Disposable {
  /** Real frame times, unclamped, and the time spent in callbacks. First frames are left out. */
  readonly stats: FrameStats = new FrameStats();
  readonly #clock: Clock;
  readonly #signal: AbortSignal | undefined;
  readonly #runner: FrameRunner;
  readonly #stepRate: RateWindow = new RateWindow(RATE_WINDOW_NS);
  #meter: RefreshMeter = new RefreshMeter();
  #settings: Settings;
  #timeline: Timeline;
  #running: boolean = false;
  #driver: Driver | undefined;
  #unwatch: (() => void) | undefined;
  /** The time of the latest frame, which may be the host's; undefined before a first frame. */
  #atTicks: bigint | undefined;
  /** When it began on the clock. */
  #frameTicks: bigint = 0n;

  constructor(options: GameLoopOptions = {}) {
    checkOptions(options, '{ fixedStep, update }');
    this.#clock = clockOrDefault(options.clock);
    this.#signal = checkSignal(options.signal);
    this.#runner = new FrameRunner(options);
    this.#settings = new Settings(choicesOf(options), this.#clock);
    this.#timeline = new Timeline(new BeatCursor(this.#settings.step, 0n));
  }

  /** The game time of a step, at least 1 µs. A new one counts on from `fixedTime`. */
  get fixedStep(): Period {
    return this.#settings.choices.fixedStep;
  }
  set fixedStep(fixedStep: Period) {
    this.#change({ fixedStep });
  }

  /** Game time over unscaled time, from 0 to 1,000,000. A decimal is taken as written. */
  get timeScale(): number {
    return this.#settings.choices.timeScale;
  }
  set timeScale(timeScale: number) {
    this.#change({ timeScale });
  }

  /**
   * The most real time that a frame takes; the rest goes to `droppedTime`. Write null for the
   * default: 250 ms, so that a stall does not replay as a burst, or two frame periods if longer.
   */
  get maxDelta(): GameTime {
    return saturatedTimeOf(this.#settings.maxDeltaTicks(this.#meter.periodNs));
  }
  set maxDelta(maxDelta: GameTime | null) {
    this.#change({ maxDelta });
  }

  /** The most steps in a frame, from 1 to 10,000,000, or `Infinity`. The rest are dropped. */
  get maxSteps(): number {
    return this.#settings.choices.maxSteps;
  }
  set maxSteps(maxSteps: number) {
    this.#change({ maxSteps });
  }

  /**
   * Frames a second, up to 1,000,000. A screen gives the refresh nearest each beat. Null is every
   * refresh, or the fixed rate without a screen. `Infinity` is unlimited, and needs a real source.
   */
  get targetFps(): number | Rate | null {
    return this.#settings.choices.targetFps;
  }
  set targetFps(targetFps: number | Rate | null) {
    this.#change({ targetFps });
  }

  /** On a screen, 1 to 4 takes every nth refresh and overrides `targetFps`; 0 does not. */
  get vsyncCount(): number {
    return this.#settings.choices.vsyncCount;
  }
  set vsyncCount(vsyncCount: number) {
    this.#change({ vsyncCount });
  }

  /** Unless null, each frame lasts one beat of this period, whatever the clock says. */
  get captureStep(): Period | null {
    return this.#settings.choices.captureStep;
  }
  set captureStep(captureStep: Period | null) {
    this.#change({ captureStep });
  }

  /** How deltas are evened out. What one kind still owes is paid by the next. */
  get smoothing(): Smoothing {
    return this.#settings.choices.smoothing;
  }
  set smoothing(smoothing: Smoothing) {
    this.#change({ smoothing });
  }

  /** What a wait for a frame may spend to be on time. A screen makes no use of it. */
  get precision(): Precision {
    return this.#settings.choices.precision;
  }
  set precision(precision: Precision) {
    this.#change({ precision });
  }

  /** What frames wait for; null for the clock. A new screen is measured afresh. */
  get screen(): FrameScreen | null {
    return this.#settings.choices.screen;
  }
  set screen(screen: FrameScreen | null) {
    this.#change({ screen });
  }

  /** True from `start()` until `stop()`, an abort or an error in a callback. */
  get running(): boolean {
    return this.#running;
  }

  /** True from `pause()` until `resume()`. */
  get paused(): boolean {
    return this.#settings.choices.paused;
  }

  /** The sum of the real deltas. It leaves out the time that the loop was stopped. */
  get realTime(): GameTime {
    return timeOf(this.#timeline.realTicks);
  }

  /** The sum of the unscaled deltas. It goes on during a pause. */
  get unscaledTime(): GameTime {
    return timeOf(this.#timeline.unscaledTicks);
  }

  /** The sum of the scaled deltas, less the steps that were dropped. */
  get gameTime(): GameTime {
    return timeOf(this.#timeline.gameTicks);
  }

  /** The game time at the end of the latest step. */
  get fixedTime(): GameTime {
    return timeOf(this.#timeline.steps.ticks);
  }

  /** The real time that `maxDelta` has cut off, outside pauses. */
  get droppedTime(): GameTime {
    return timeOf(this.#timeline.droppedTicks);
  }

  /** The steps that fell due and did not run, because of `maxSteps`, a stop or an error. */
  get droppedSteps(): number {
    return this.#timeline.droppedSteps;
  }

  /** Game time as a clock. A callback on it runs before the same step at any frame rate. */
  get gameClock(): Clock {
    return this.#runner.gameClock.face;
  }

  /** Unscaled time as a clock, for menus. Its callbacks run after the steps, before `update`. */
  get unscaledClock(): Clock {
    return this.#runner.unscaledClock.face;
  }

  /** Steps per real second, over the last full second; 0 before one has passed. */
  get fixedFps(): number {
    return this.#stepRate.perSecond;
  }

  /** The screen's rate in Hz as measured; null without a screen, and for its first 16 refreshes. */
  get refreshRate(): number | null {
    const { periodNs } = this.#meter;
    return this.screen === null || periodNs === 0 ? null : 1e9 / periodNs;
  }

  /**
   * Runs a first frame, with a delta of zero, and goes on running frames. From inside a callback
   * it schedules that frame. It does nothing while the loop runs, or once `signal` has aborted.
   */
  start(): void {
    if (this.#running || this.#signal?.aborted) return;
    this.#running = true;
    this.#atTicks = undefined;
    this.#unwatch = this.#signal && watchAbort(this.#signal, () => this.stop());
    if (!this.#runner.busy) this.#drive();
  }

  /** Keeps all times. In a callback it ends the frame there, and drops the steps still owed. */
  stop(): void {
    const driver = this.#driver;
    this.#running = false;
    this.#driver = undefined;
    this.#atTicks = undefined;
    this.#runner.interrupted = true;
    this.#unwatch?.();
    this.#unwatch = undefined;
    driver?.cancel();
  }

  /** From the next frame, game time stands still. Frames and unscaled time go on. */
  pause(): void {
    this.#change({ paused: true });
  }

  /** From the next frame, game time moves again, at `timeScale`. */
  resume(): void {
    this.#change({ paused: false });
  }

  /** Runs one frame now and returns it, for a host with a loop of its own. Ignores `targetFps`. */
  frame(options?: FrameOptions): Frame {
    let atTicks: bigint | undefined;
    let deltaTicks: bigint | undefined;
    if (options !== undefined) {
      checkOptions(options, '{ at: ms(timestamp) }');
      const { at, delta } = options;
      if (at !== undefined) atTicks = ticksOf(at, 'at');
      if (delta !== undefined) deltaTicks = ticksWithin(delta, 'delta', 0n);
    }
    this.#checkBetweenFrames('frame');
    return this.#runFrame(atTicks, deltaTicks);
  }

  /** The times, counts and remainders, as JSON. It holds no settings, waits or statistics. */
  snapshot(): LoopSnapshot {
    return snapshotOf(this.#timeline);
  }

  /**
   * Goes on from a snapshot. One that is damaged or of an unknown version is refused, and the loop
   * stays as it was. Waits on the loop's clocks keep their deadlines.
   */
  restore(state: LoopSnapshot): void {
    this.#checkBetweenFrames('restore');
    this.#timeline = timelineOf(state);
    this.#runner.gameClock.ticks = this.#timeline.gameTicks;
    this.#runner.unscaledClock.ticks = this.#timeline.unscaledTicks;
    this.#plan();
  }

  /** The same as `stop()`. */
  [Symbol.dispose](): void {
    this.stop();
  }

  #checkBetweenFrames(method: string): void {
    if (!this.#runner.busy) return;
    throw new Error(`${method}() must be called between frames: put it off with queueMicrotask()`);
  }

  #change(change: Partial<Choices>): void {
    const { choices } = this.#settings;
    this.#settings = new Settings({ ...choices, ...change }, this.#clock);
    if (this.screen !== choices.screen) this.#meter = new RefreshMeter();
    this.#plan();
  }

  /** A frame that nobody is there to catch the error of: even a refusal stops the loop. */
  #drive(atTicks?: bigint): void {
    // A callback may have moved the clock by hand. The frame in progress plans the next.
    if (this.#runner.busy) return;
    try {
      this.#runFrame(atTicks, undefined);
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  #runFrame(hostTicks: bigint | undefined, deltaTicks: bigint | undefined): Frame {
    const settings = this.#settings;
    const startTicks = this.#clock.now().ticks;
    const atTicks = hostTicks ?? startTicks;
    const lastTicks = this.#atTicks;
    let real = deltaTicks;
    if (real === undefined && lastTicks !== undefined) {
      real = atTicks > lastTicks ? atTicks - lastTicks : 0n;
    }
    this.#timeline.open(real, settings, this.#meter.periodNs, this.#runner.runsSteps);
    this.#atTicks = atTicks;
    this.#frameTicks = startTicks;
    const realNs = this.#timeline.realDeltaNs;
    // A screen's driver hears the refreshes between frames too, and feeds the meter itself.
    const { screen, smoothing } = settings.choices;
    if (screen === null ? smoothing === 'vsync' : !this.#running) this.#meter.add(realNs);
    let frame: Frame;
    try {
      frame = this.#runner.run(this.#timeline);
    } catch (error) {
      this.stop();
      throw error;
    }
    if (real !== undefined) {
      recordFrame(this.stats, realNs, Math.max(toNumber(this.#clock.now().ticks - startTicks), 0));
      this.#stepRate.add(frame.steps, realNs);
    }
    this.#plan();
    return frame;
  }

  #plan(): void {
    if (!this.#running || this.#runner.busy) return;
    try {
      if (this.#driver?.screen !== this.screen) {
        this.#driver?.cancel();
        this.#driver = this.#createDriver();
      }
      this.#driver.plan(this.#settings, this.#frameTicks);
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  #createDriver(): Driver {
    const { screen } = this;
    const loop: DrivenLoop = {
      clock: this.#clock,
      untilStep: (step: Cadence): bigint => this.#timeline.untilStep(step),
      runFrame: (atTicks?: bigint): void => this.#drive(atTicks),
      plan: (): void => this.#plan(),
    };
    return screen === null ? new ClockDriver(loop) : new ScreenDriver(loop, screen, this.#meter);
  }
}
