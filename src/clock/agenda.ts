import type { GameTime } from '../time/game-time.ts';
import { checkWakeArguments, type WakeOptions, type Wakeup } from './clock.ts';
import { Deadline, DeadlineQueue } from './deadline-queue.ts';

/** A chain of callbacks that each set the next without any time passing would never end. */
const LONGEST_CHAIN = 100_000;

class Appointment extends Deadline implements Wakeup {
  readonly callback: () => void;
  readonly chain: number;
  readonly #queue: DeadlineQueue<Appointment>;

  constructor(
    ticks: bigint,
    callback: () => void,
    chain: number,
    queue: DeadlineQueue<Appointment>,
  ) {
    super(ticks);
    this.callback = callback;
    this.chain = chain;
    this.#queue = queue;
  }

  cancel(): void {
    this.#queue.remove(this);
  }

  // A clock that is moved by hand never keeps a process alive.
  ref(): void {}
  unref(): void {}
}

/**
 * The wake-ups of a clock that its owner moves: a manual clock, a timer, a loop's game clock.
 * A run is `runNext` for as long as `nextDue` finds something, and then `finish`.
 */
export class Agenda {
  readonly #queue: DeadlineQueue<Appointment> = new DeadlineQueue();
  #latestRun: Appointment | undefined;
  #failure: { readonly error: unknown } | undefined;

  add(deadline: GameTime, callback: () => void, options: WakeOptions | undefined): Wakeup {
    checkWakeArguments(deadline, callback, options);
    const parent = this.#latestRun;
    const chain = parent !== undefined && deadline.ticks <= parent.ticks ? parent.chain + 1 : 0;
    const appointment = new Appointment(deadline.ticks, callback, chain, this.#queue);
    this.#queue.add(appointment);
    return appointment;
  }

  /** The earliest deadline, if it is at or before `limitTicks`. */
  nextDue(limitTicks: bigint): bigint | undefined {
    const ticks = this.#queue.first?.ticks;
    return ticks !== undefined && ticks <= limitTicks ? ticks : undefined;
  }

  /** Runs the earliest callback. What it throws is kept for `finish`, so it starves no other. */
  runNext(): void {
    const appointment = this.#queue.first as Appointment;
    this.#queue.remove(appointment);
    this.#latestRun = appointment;
    const { callback, chain } = appointment;
    try {
      if (chain > LONGEST_CHAIN) {
        throw new RangeError(
          `a callback set ${LONGEST_CHAIN} wake-ups in a row that were already due: ` +
            'give it a deadline later than the last',
        );
      }
      callback();
    } catch (error) {
      this.#failure ??= { error };
    }
  }

  /** Ends a run, and throws its first error. */
  finish(): void {
    const failure = this.#failure;
    this.#latestRun = undefined;
    this.#failure = undefined;
    if (failure !== undefined) throw failure.error;
  }

  /** A whole run, for a clock that already shows `ticks`. */
  runDue(ticks: bigint): void {
    while (this.nextDue(ticks) !== undefined) this.runNext();
    this.finish();
  }
}
