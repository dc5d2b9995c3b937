import { checkOptions } from '../check/arguments.ts';
import type { Clock, WakeOptions, Wakeup } from '../clock/clock.ts';
import { clockOrDefault } from '../clock/features.ts';
import { checkScale, Scaler } from '../clock/scale.ts';
import { VirtualClock } from '../clock/virtual-clock.ts';
import { checkTime, GameTime, ticksWithin, timeOf } from '../time/game-time.ts';

/**
 * How the other two timers move their `time`. A named method could be called by users, and one
 * keyed by a symbol keeps bundlers from dropping an unused timer.
 */
export const OWN_MOVES: WeakMap<Timer, (delta: GameTime) => boolean> = new WeakMap();

/** Options of `Timer`, which `LoopingTimer` and `PeriodicTimer` take too. */
export interface TimerOptions {
  /** The clock it follows, which may be another timer; `systemClock` by default. */
  readonly clock?: Clock | undefined;
  /** See `Timer.scale`. 1 by default. */
  readonly scale?: number | undefined;
  /** See `Timer.maxDelta`. None by default, so that a timer loses no time unless asked to. */
  readonly maxDelta?: GameTime | null | undefined;
}

/**
 * Time that can be scaled, stopped and scrubbed. It moves only in `update()`, so it holds one value
 * for a whole frame. It is a `Clock` itself: timers nest, and waits on it count its time.
 */
export class Timer implements Clock {
  readonly #clock: Clock;
  readonly #now: VirtualClock = new VirtualClock();
  readonly #scaler: Scaler = new Scaler();
  #scale: number;
  #maxDelta: GameTime | null;
  #time: GameTime = GameTime.ZERO;
  #delta: GameTime = GameTime.ZERO;
  #running: boolean = true;
  #updating: boolean = false;
  /** Undefined before the first update. */
  #readingTicks: bigint | undefined;
  /** What ran between the last update and `stop()`. */
  #bankedTicks: bigint = 0n;

  constructor(options: TimerOptions = {}) {
    checkOptions(options, '{ clock, scale }');
    const { clock, scale = 1, maxDelta } = options;
    this.#clock = clockOrDefault(clock);
    this.#scale = checkScale(scale, 'scale');
    this.#maxDelta = checkMaxDelta(maxDelta);
    this.#now.declareFor(this);
  }

  /** The position, from zero. Writing it scrubs, and disturbs neither `now()` nor any wait. */
  get time(): GameTime {
    return this.#time;
  }
  set time(time: GameTime) {
    this.#time = checkTime(time, 'time');
  }

  /** From 0 to 1,000,000, taken as written. It applies to the whole of the next update. */
  get scale(): number {
    return this.#scale;
  }
  set scale(scale: number) {
    this.#scale = checkScale(scale, 'scale');
  }

  /** The most of the clock's time that one update takes, before scaling; null for no limit. */
  get maxDelta(): GameTime | null {
    return this.#maxDelta;
  }
  set maxDelta(maxDelta: GameTime | null) {
    this.#maxDelta = checkMaxDelta(maxDelta);
  }

  /** What the last `update()` returned. */
  get delta(): GameTime {
    return this.#delta;
  }

  /** True from construction until `stop()`. */
  get running(): boolean {
    return this.#running;
  }

  /** The sum of its deltas, which neither looping nor writing `time` disturbs. */
  now(): GameTime {
    return this.#now.now();
  }

  /** See `Clock.wakeAt`. The callback runs in the `update()` that reaches the deadline. */
  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    return this.#now.wakeAt(deadline, callback, options);
  }

  /** Time on the clock stops counting. */
  stop(): void {
    if (!this.#running) return;
    this.#bankedTicks = this.#elapsedAt(this.#clock.now().ticks);
    this.#running = false;
  }

  /** Time on the clock counts again, from this moment. */
  start(): void {
    if (this.#running) return;
    if (this.#readingTicks !== undefined) this.#readingTicks = this.#clock.now().ticks;
    this.#running = true;
  }

  /**
   * Moves the timer, and returns the scaled time since the last update: never negative, and zero
   * the first time and while stopped. It runs all waits that are due, then throws their first error.
   */
  update(): GameTime {
    if (this.#updating) {
      throw new Error('the timer is already updating: call update() outside its own callbacks');
    }
    const readingTicks = this.#clock.now().ticks;
    const elapsed = this.#running ? this.#elapsedAt(readingTicks) : 0n;
    const most = this.#maxDelta?.ticks ?? elapsed;
    const scaled = this.#scaler.apply(elapsed < most ? elapsed : most, this.#scale);
    // Throws past the end of the range, before anything has moved.
    const now = timeOf(this.#now.ticks + scaled);
    const delta = timeOf(scaled);
    const taken = this.#move(delta);
    this.#delta = taken ? delta : GameTime.ZERO;
    this.#readingTicks = readingTicks;
    this.#bankedTicks = 0n;
    this.#updating = true;
    try {
      this.#now.jumpTo(taken ? now.ticks : this.#now.ticks);
    } finally {
      this.#updating = false;
    }
    return this.#delta;
  }

  /** Returns false if the step is dropped. */
  #move(delta: GameTime): boolean {
    const ownMove = OWN_MOVES.get(this);
    if (ownMove !== undefined) return ownMove(delta);
    this.#time = this.#time.add(delta);
    return true;
  }

  #elapsedAt(readingTicks: bigint): bigint {
    const elapsed = readingTicks - (this.#readingTicks ?? readingTicks);
    return elapsed > 0n ? this.#bankedTicks + elapsed : this.#bankedTicks;
  }
}

export function checkMaxDelta(value: unknown): GameTime | null {
  if (value === undefined || value === null) return null;
  ticksWithin(value, 'maxDelta', 1n);
  return value as GameTime;
}
