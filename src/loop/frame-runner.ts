import { checkFunction, isThenable } from '../check/arguments.ts';
import { saturatedTimeOf } from '../time/game-time.ts';
import type { Frame } from './frame.ts';
import { LoopClock } from './loop-clock.ts';
import type { GameLoopOptions } from './options.ts';
import { MOST_STEPS } from './settings.ts';
import { type Timeline, tooManySteps } from './timeline.ts';

type CallbackName = 'onOverrun' | 'beginFrame' | 'fixedUpdate' | 'update' | 'render';
type Callback = (argument?: unknown) => unknown;

/** Runs the callbacks of a frame in their order, those on the loop's clocks among them. */
export class FrameRunner {
  readonly gameClock: LoopClock = new LoopClock();
  readonly unscaledClock: LoopClock = new LoopClock();
  /** Whether a frame is in progress. */
  busy: boolean = false;
  /** Set to end that frame where it is. */
  interrupted: boolean = false;
  /** The callbacks' `this`. */
  readonly #options: GameLoopOptions;
  readonly #onOverrun: Callback | undefined;
  readonly #beginFrame: Callback | undefined;
  readonly #fixedUpdate: Callback | undefined;
  readonly #update: Callback | undefined;
  readonly #render: Callback | undefined;

  constructor(options: GameLoopOptions) {
    this.#options = options;
    this.#onOverrun = callbackOf(options, 'onOverrun');
    this.#beginFrame = callbackOf(options, 'beginFrame');
    this.#fixedUpdate = callbackOf(options, 'fixedUpdate');
    this.#update = callbackOf(options, 'update');
    this.#render = callbackOf(options, 'render');
  }

  /** Whether each step costs a call. */
  get runsSteps(): boolean {
    return this.#fixedUpdate !== undefined;
  }

  /** Runs and closes the frame that is open on `timeline`. */
  run(timeline: Timeline): Frame {
    this.busy = true;
    this.interrupted = false;
    try {
      this.#simulate(timeline);
      const frame = timeline.close();
      this.#call(this.#update, 'update', frame);
      this.#call(this.#render, 'render', frame);
      return frame;
    } finally {
      this.busy = false;
    }
  }

  #simulate(timeline: Timeline): void {
    const { overrunTicks, unscaledTicks } = timeline;
    this.unscaledClock.ticks = unscaledTicks;
    try {
      if (overrunTicks > 0n) {
        this.#call(this.#onOverrun, 'onOverrun', saturatedTimeOf(overrunTicks));
      }
      this.#call(this.#beginFrame, 'beginFrame');
      this.#runSteps(timeline);
    } finally {
      // Steps are still owed only after a stop or an error.
      if (timeline.stepDue) timeline.dropStepsBeyond(0n);
      this.gameClock.show(timeline.gameTicks);
    }
    if (!this.interrupted) this.gameClock.agenda?.runDue(timeline.gameTicks);
    if (!this.interrupted) this.unscaledClock.agenda?.runDue(unscaledTicks);
  }

  #runSteps(timeline: Timeline): void {
    const { gameClock } = this;
    for (let count = 0; !this.interrupted && timeline.stepDue; count++) {
      if (this.#fixedUpdate === undefined) {
        const wakeTicks = gameClock.agenda?.nextDue(timeline.gameTicks);
        timeline.passSteps(wakeTicks === undefined ? timeline.gameTicks : wakeTicks - 1n);
        if (!timeline.stepDue) return;
        // Such a frame was let through, on the chance that few of its steps would wake anything.
        if (count === MOST_STEPS) throw tooManySteps();
      }
      gameClock.reach(timeline.steps.nextTicks);
      if (!this.interrupted) this.#call(this.#fixedUpdate, 'fixedUpdate', timeline.takeStep());
    }
  }

  #call(callback: Callback | undefined, name: CallbackName, argument?: unknown): void {
    if (callback === undefined || this.interrupted) return;
    if (!isThenable(callback.call(this.#options, argument))) return;
    throw new TypeError(
      `${name} must not return a promise: to await frames, call frame() in a loop of your own`,
    );
  }
}

function callbackOf(options: GameLoopOptions, name: CallbackName): Callback | undefined {
  const callback = options[name] as Callback | undefined;
  if (callback !== undefined) checkFunction(callback, name);
  return callback;
}
