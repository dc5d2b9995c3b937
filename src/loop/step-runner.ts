import { checkFunction, isThenable } from '../check/arguments.ts';
import { BeatCursor } from '../clock/beat-cursor.ts';
import { VirtualClock } from '../clock/virtual-clock.ts';
import { greater } from '../time/bigint-maths.ts';
import { saturatedTimeOf } from '../time/game-time.ts';
import type { Seek } from './frame.ts';
import type { GameLoopOptions } from './options.ts';
import { MOST_STEPS, type Settings } from './settings.ts';
import type { LoopState } from './snapshot.ts';
import { Timeline, tooManySteps } from './timeline.ts';

type CallbackName =
  | 'onSeek'
  | 'onOverrun'
  | 'beginFrame'
  | 'fixedUpdate'
  | 'update'
  | 'render'
  | 'onFrameEnd'
  | 'onError';
export type Callback = (argument?: unknown) => unknown;

/**
 * Runs steps, and the waits on the loop's two clocks, in their order. `FrameRunner` extends it
 * rather than holds one, since with a thousand loops each further object is a cache miss.
 */
export class StepRunner {
  /** Whether callbacks are being run. It stays set if one of them throws. */
  busy: boolean = false;
  settings: Settings;
  timeline: Timeline;
  readonly gameClock: VirtualClock = new VirtualClock();
  protected interrupted: boolean = false;
  protected readonly fixedUpdate: Callback | undefined;
  /** The callbacks' `this`. */
  readonly #options: GameLoopOptions;
  readonly #onSeek: Callback | undefined;
  readonly #onOverrun: Callback | undefined;
  readonly #beginFrame: Callback | undefined;
  /** Made at its first use: most loops have none. */
  #unscaledClock: VirtualClock | undefined;

  constructor(options: GameLoopOptions, settings: Settings) {
    this.settings = settings;
    this.timeline = new Timeline(new BeatCursor(settings.step, 0n));
    this.#options = options;
    this.#onSeek = callbackOf(options, 'onSeek');
    this.#onOverrun = callbackOf(options, 'onOverrun');
    this.#beginFrame = callbackOf(options, 'beginFrame');
    this.fixedUpdate = callbackOf(options, 'fixedUpdate');
  }

  get unscaledClock(): VirtualClock {
    this.#unscaledClock ??= new VirtualClock(this.timeline.unscaledTicks);
    return this.#unscaledClock;
  }

  get state(): LoopState {
    return { timeline: this.timeline, gameClockTicks: this.gameClock.ticks };
  }
  set state({ timeline, gameClockTicks }: LoopState) {
    this.timeline = timeline;
    this.gameClock.setTo(gameClockTicks);
    this.#unscaledClock?.setTo(timeline.unscaledTicks);
  }

  /** Ends the frame in progress where it is. */
  interrupt(): void {
    this.interrupted = true;
    this.gameClock.halt();
    this.#unscaledClock?.halt();
  }

  seek(stepIndex: number): void {
    this.timeline.seek(this.settings.step, stepIndex);
    this.gameClock.setTo(this.timeline.gameTicks);
  }

  /** Steps outside a frame. */
  runSteps(count: number): void {
    const { timeline, gameClock } = this;
    timeline.beginSteps(this.settings.step, count);
    this.busy = true;
    this.interrupted = false;
    for (let done = 0; done < count && !this.interrupted; done++) {
      const { gameTicks, steps } = timeline;
      if (gameTicks < steps.nextTicks) timeline.gameTicks = steps.nextTicks;
      gameClock.beginFrame();
      try {
        this.#runStep();
      } finally {
        timeline.gameTicks = greater(gameTicks, gameClock.ticks);
      }
    }
    this.busy = false;
  }

  /** All of a frame that comes before `update`. */
  protected simulate(seek: Seek | undefined, settings: Settings): void {
    const { timeline, gameClock } = this;
    this.busy = true;
    this.interrupted = false;
    this.#unscaledClock?.setTo(timeline.unscaledTicks);
    gameClock.beginFrame();
    try {
      if (seek !== undefined) this.call(this.#onSeek, 'onSeek', seek);
      if (timeline.overrunTicks > 0n) {
        this.call(this.#onOverrun, 'onOverrun', saturatedTimeOf(timeline.overrunTicks));
      }
      this.call(this.#beginFrame, 'beginFrame');
      this.#runDueSteps();
      if (!this.interrupted) gameClock.advanceTo(timeline.gameTicks);
    } catch (error) {
      this.interrupt();
      throw error;
    } finally {
      if (this.interrupted) this.#cutShort(settings);
    }
    if (this.#unscaledClock === undefined || this.interrupted) return;
    this.#unscaledClock.beginFrame();
    this.#unscaledClock.jumpTo(timeline.unscaledTicks);
  }

  #runDueSteps(): void {
    const { timeline, gameClock } = this;
    for (let count = 0; !this.interrupted && timeline.stepDue; count++) {
      if (this.fixedUpdate === undefined) {
        const wakeTicks = gameClock.nextDue(timeline.gameTicks);
        timeline.passSteps(wakeTicks === undefined ? timeline.gameTicks : wakeTicks - 1n);
        if (!timeline.stepDue) return;
        // Such a frame was let through, on the chance that few of its steps would wake anything.
        if (count === MOST_STEPS) throw tooManySteps();
      }
      this.#runStep();
    }
  }

  #runStep(): void {
    const { timeline } = this;
    this.gameClock.advanceTo(timeline.steps.nextTicks);
    if (!this.interrupted) this.call(this.fixedUpdate, 'fixedUpdate', timeline.takeStep());
  }

  /** Game time passes no wait that has not run, so each still sees its own time. */
  #cutShort({ followed }: Settings): void {
    const { timeline, gameClock } = this;
    const { gameTicks } = timeline;
    const latest = gameClock.halted ? gameClock.ticks : (gameClock.nextDue(gameTicks) ?? gameTicks);
    const dropped = timeline.cutShort(gameClock.ticks, latest);
    // A loop that follows finds them due again in its next frame.
    if (followed === undefined) timeline.droppedSteps += dropped;
    gameClock.setTo(timeline.gameTicks);
  }

  protected call(callback: Callback | undefined, name: CallbackName, argument?: unknown): void {
    if (callback === undefined || this.interrupted) return;
    if (!isThenable(callback.call(this.#options, argument))) return;
    throw new TypeError(
      `${name} must not return a promise: to await frames, call frame() in a loop of your own`,
    );
  }
}

export function callbackOf(options: GameLoopOptions, name: CallbackName): Callback | undefined {
  const callback = options[name] as Callback | undefined;
  if (callback !== undefined) checkFunction(callback, name);
  return callback;
}
