import { nextTurn } from '../host/next-turn.ts';
import { GameTime, ticksOf, timeOf } from '../time/game-time.ts';
import { Agenda } from './agenda.ts';
import type { Clock, WakeOptions, Wakeup } from './clock.ts';

/**
 * A clock for tests, which starts at zero and moves only when told to. Each way of moving it runs
 * all that is due, and then throws the first error that a callback threw.
 */
export class ManualClock implements Clock {
  readonly #agenda: Agenda = new Agenda();
  #time: GameTime = GameTime.ZERO;
  #moving: boolean = false;

  /** The time it has been moved to. */
  now(): GameTime {
    return this.#time;
  }

  /** See `Clock.wakeAt`. A deadline that has passed runs at the next move, even one of zero. */
  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    return this.#agenda.add(deadline, callback, options);
  }

  /** Time passes. It stops at each deadline on the way, so callbacks see their exact time. */
  advance(span: GameTime): void {
    const target = this.#depart(span);
    while (this.#runNext(target));
    this.#arrive(target);
  }

  /** Like `advance`, and runs promise jobs after each deadline, for chains of `await sleep()`. */
  advanceAsync(span: GameTime): Promise<void> {
    return this.#travel(this.#depart(span));
  }

  /**
   * A stall or a suspend: moves at once, either way, and then runs what is due. Inside a callback
   * it only moves the time, which is how a test spends time on work.
   */
  jump(span: GameTime): void {
    this.#time = timeOf(this.#time.ticks + ticksOf(span, 'span'));
    if (this.#moving) return;
    this.#moving = true;
    try {
      this.#agenda.runDue(this.#time.ticks);
    } finally {
      this.#moving = false;
    }
  }

  #depart(span: GameTime): GameTime {
    if (ticksOf(span, 'span') < 0n) {
      throw new RangeError(`span must not be negative: use jump() to go back; got ${span}`);
    }
    if (this.#moving) {
      throw new Error(
        'the clock is already moving: await advanceAsync(), or use jump() in a callback',
      );
    }
    const target = this.#time.add(span);
    this.#moving = true;
    return target;
  }

  async #travel(target: GameTime): Promise<void> {
    do {
      await new Promise<void>(nextTurn);
    } while (this.#runNext(target));
    this.#arrive(target);
  }

  #runNext(target: GameTime): boolean {
    const due = this.#agenda.nextDue(target.ticks);
    if (due === undefined) return false;
    if (due > this.#time.ticks) this.#time = timeOf(due);
    this.#agenda.runNext();
    return true;
  }

  #arrive(target: GameTime): void {
    // A callback may have jumped past the target.
    if (target.gt(this.#time)) this.#time = target;
    this.#moving = false;
    this.#agenda.finish();
  }
}
