import { checkSignal } from '../check/arguments.ts';
import { featuresOf } from '../clock/features.ts';
import { watchAbort } from '../wait/abort.ts';
import { ClockDriver } from './clock-driver.ts';
import type { Frame } from './frame.ts';
import type { FramePlan, FrameRunner } from './frame-runner.ts';
import type { GameLoopOptions } from './options.ts';
import type { FrameScreen } from './screen.ts';
import { ScreenDriver } from './screen-driver.ts';
import type { SettingOptions, Settings } from './settings.ts';
import { callbackOf } from './step-runner.ts';

/** Decides when frames run. It serves one screen, or none, until it is cancelled. */
export interface Driver extends FramePlan {
  readonly screen: FrameScreen | null;
  /** Leaves a wake-up pending. It is called after each frame, and after any change between two. */
  plan(): void;
  cancel(): void;
}

/** Starts and stops a loop, and keeps its next frame planned. Any callback's error stops it. */
export class Engine {
  readonly runner: FrameRunner;
  running: boolean = false;
  /** Kept here, so that changing the screen again and again cannot hold frames up. */
  refreshesSinceFrame: number = 0;
  #driver: Driver | undefined;
  readonly #signal: AbortSignal | undefined;
  readonly #onError: ((error: unknown) => void) | undefined;
  /** The page's screen, if the loop chose it by itself. */
  readonly #defaultScreen: FrameScreen | null;
  #unwatchers: (() => void)[] = [];

  constructor(runner: FrameRunner, options: GameLoopOptions) {
    this.runner = runner;
    this.#signal = checkSignal(options.signal);
    this.#onError = callbackOf(options, 'onError')?.bind(options);
    this.#defaultScreen = options.screen === undefined ? runner.settings.screen : null;
  }

  start(): void {
    if (this.running || this.#signal?.aborted) return;
    this.#checkClocksOpen(this.runner.settings);
    this.running = true;
    this.runner.restart();
    this.#watchSignals();
    if (this.runner.busy) return;
    try {
      this.runner.runFrame(undefined, undefined, undefined);
      this.#planNext();
    } catch (error) {
      this.#abandonFrame();
      throw error;
    }
  }

  stop(): void {
    const { runner } = this;
    const driver = this.#driver;
    this.running = false;
    this.#driver = undefined;
    runner.restart();
    runner.interrupt();
    runner.stepRate.reset();
    this.#watchSignals();
    driver?.cancel();
  }

  change(change: SettingOptions): void {
    const { runner, running } = this;
    const settings = runner.settings.with(change, runner.clock);
    const refollows = running && 'follow' in change;
    if (refollows) {
      this.#checkClocksOpen(settings);
      // A clock that is not ready throws here, before anything has changed.
      settings.followed?.readClock();
    }
    runner.configure(settings, running);
    if (refollows) this.#watchSignals();
    this.plan();
  }

  runHostedFrame(stampTicks: bigint | undefined, deltaTicks: bigint | undefined): Frame {
    let frame: Frame | undefined;
    try {
      frame = this.runner.runFrame(stampTicks, deltaTicks, undefined);
    } finally {
      if (this.runner.busy) this.#abandonFrame();
    }
    this.plan();
    return frame as Frame;
  }

  runSteps(count: number): void {
    try {
      this.runner.runSteps(count);
    } finally {
      if (this.runner.busy) this.#abandonFrame();
    }
    this.plan();
  }

  /** No caller can catch its error, so even a frame that is refused stops the loop. */
  runScheduledFrame(driver: Driver, stampTicks?: bigint): void {
    // A callback may have moved the clock by hand. The frame in progress plans the next.
    if (this.runner.busy) return;
    this.refreshesSinceFrame = 0;
    try {
      this.runner.runFrame(stampTicks, undefined, driver);
      this.#planNext();
    } catch (error) {
      this.fail(error);
    }
  }

  /** For an error that no caller can catch. */
  fail(error: unknown): void {
    this.#abandonFrame();
    if (this.#onError === undefined) throw error;
    this.#onError(error);
  }

  plan(): void {
    try {
      if (!this.runner.busy) this.#planNext();
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  #abandonFrame(): void {
    this.runner.busy = false;
    this.stop();
  }

  #planNext(): void {
    if (!this.running) return;
    const { screen } = this.runner.settings;
    if (this.#driver?.screen === screen) {
      this.#driver.plan();
      return;
    }
    this.#driver?.cancel();
    this.#driver = screen === null ? new ClockDriver(this) : new ScreenDriver(this, screen);
    try {
      this.#driver.plan();
    } catch (error) {
      // In Chromium, a worker's own workers have a requestAnimationFrame that throws.
      if (screen === null || screen !== this.#defaultScreen) throw error;
      this.change({ screen: null });
    }
  }

  #checkClocksOpen({ followed }: Settings): void {
    if (featuresOf(this.runner.clock).closed?.aborted) {
      throw new Error('this clock is closed: make a new loop on one that is open');
    }
    if (followed && featuresOf(followed.clock).closed?.aborted) {
      throw new Error('follow.clock is closed: set follow to a clock that is open, or to null');
    }
  }

  /** A running loop stops when its signal aborts, or when a clock that it reads is closed. */
  #watchSignals(): void {
    for (const unwatch of this.#unwatchers) unwatch();
    const { clock, settings } = this.runner;
    const followed = settings.followed?.clock;
    const signals = [
      this.#signal,
      featuresOf(clock).closed,
      followed && featuresOf(followed).closed,
    ];
    this.#unwatchers = signals.flatMap((signal) =>
      signal && this.running ? watchAbort(signal, () => this.stop()) : [],
    );
  }
}
