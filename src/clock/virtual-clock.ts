import { type GameTime, MAX_TICKS, UNCHECKED, UncheckedTime } from '../time/game-time.ts';
import type { Clock, WakeOptions, Wakeup } from './clock.ts';
import { declareFeatures } from './features.ts';
import { setWait, type Wait, type WaitOwner } from './wait.ts';
import { WaitQueue } from './wait-queue.ts';

/** Callbacks that set further wake-ups with no time passing would never end. */
const LONGEST_CHAIN = 100_000;
/** Past this many callbacks in a frame the clock stops at steps only, so tickers miss beats. */
const MOST_EXACT_CALLS = 100_000;
/** What cannot miss beats is refused after this many more, which take a few tenths of a second. */
const MOST_OVERDUE_CALLS = 1_000_000;

/** Counts wake-ups that are set while no time passes, to detect an endless loop. */
interface Chain {
  length: number;
}

/**
 * Time that its owner moves: a manual clock, a timer, a loop's two clocks. A move runs all that is
 * due, and then throws the first error of any callback, so that one failure starves no other wait.
 */
export class VirtualClock implements Clock, WaitOwner {
  /** Whether `halt()` ended the latest move. */
  halted: boolean = false;
  #ticks: bigint;
  readonly #queue: WaitQueue = new WaitQueue();
  /**
   * The waits that a callback set for a time that had come already, as a `'burst'` ticker does.
   * One that is no later than the callback's own deadline continues its chain.
   */
  #overdue: WeakMap<Wait, Chain | undefined> | undefined;
  /** The wait that ran last in this move. */
  #latest: Wait | undefined;
  #failure: { readonly error: unknown } | undefined;
  /** Undefined on a clock that has no frames, and so no limit. */
  #callsInFrame: number | undefined;
  #overdueCallsInFrame: number = 0;
  #setBackWatchers: Set<() => void> | undefined;
  #view: Clock | undefined;

  constructor(ticks: bigint = 0n) {
    this.#ticks = ticks;
  }

  get ticks(): bigint {
    return this.#ticks;
  }

  /** Whether one of its callbacks is running. */
  get calling(): boolean {
    return this.#latest !== undefined;
  }

  /** This clock for users, who must not move it. */
  get view(): Clock {
    this.#view ??= this.declareFor({ now: this.now.bind(this), wakeAt: this.wakeAt.bind(this) });
    return this.#view;
  }

  now(): GameTime {
    return new UncheckedTime(this.#ticks, UNCHECKED);
  }

  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    return setWait(this, deadline, callback, options);
  }

  enqueue(wait: Wait): void {
    const parent = this.#latest;
    this.#queue.add(wait);
    if (parent === undefined) return;
    const chained = wait.ticks <= parent.ticks;
    if (!chained && wait.ticks > this.#ticks) return;
    this.#overdue ??= new WeakMap();
    this.#overdue.set(wait, chained ? (this.#overdue.get(parent) ?? { length: 0 }) : undefined);
  }

  /** Gives this clock's features to the one through which users reach it. */
  declareFor(clock: Clock): Clock {
    declareFeatures(clock, {
      watchSetBack: (watcher: () => void): (() => void) => {
        this.#setBackWatchers ??= new Set();
        this.#setBackWatchers.add(watcher);
        return (): void => void this.#setBackWatchers?.delete(watcher);
      },
    });
    return clock;
  }

  /** The earliest deadline, if it is at or before `limitTicks`. */
  nextDue(limitTicks: bigint): bigint | undefined {
    const ticks = this.#queue.first?.ticks;
    return ticks !== undefined && ticks <= limitTicks ? ticks : undefined;
  }

  /** Moves either way, and leaves what is due to the next move. */
  setTo(ticks: bigint): void {
    const back = ticks < this.#ticks;
    this.#ticks = ticks;
    if (back) for (const watcher of this.#setBackWatchers ?? []) watcher();
  }

  /**
   * Goes back for a replay, which tells no watcher. The waits that are due already are kept out of
   * it, until the function that this returns is called.
   */
  rewindTo(ticks: bigint): () => void {
    const overdue = new WaitQueue();
    this.#queue.moveUpTo(this.#ticks, overdue);
    this.#ticks = ticks;
    return (): void => overdue.moveUpTo(MAX_TICKS, this.#queue);
  }

  /** Moves forward, and stops at each deadline on the way, so that a callback sees its own time. */
  advanceTo(ticks: bigint): void {
    this.halted = false;
    while (this.runNext(ticks));
    this.endAdvance(ticks);
  }

  /** Moves at once, either way, and then runs what is due. */
  jumpTo(ticks: bigint): void {
    this.halted = false;
    this.setTo(ticks);
    // A callback may set the clock back, and nothing runs early.
    while (this.runNext(ticks < this.#ticks ? ticks : this.#ticks));
    this.#endMove();
  }

  /** One stop of an advance to `targetTicks`. Returns false if there is none left. */
  runNext(targetTicks: bigint): boolean {
    const wait = this.#queue.first;
    if (wait === undefined || wait.ticks > targetTicks || this.halted) return false;
    let stopTicks = wait.ticks;
    if (this.#callsInFrame !== undefined && ++this.#callsInFrame > MOST_EXACT_CALLS) {
      if (this.#overdue?.has(wait) && ++this.#overdueCallsInFrame > MOST_OVERDUE_CALLS) {
        this.#failure ??= { error: tooManyCalls() };
        this.halted = true;
        return false;
      }
      stopTicks = targetTicks;
    }
    if (stopTicks > this.#ticks) this.#ticks = stopTicks;
    this.#run(wait);
    return true;
  }

  endAdvance(targetTicks: bigint): void {
    if (targetTicks > this.#ticks && !this.halted) this.#ticks = targetTicks;
    this.#endMove();
  }

  /** From a callback, ends the move at the time that the clock shows. */
  halt(): void {
    this.halted = this.calling;
  }

  /** Limits the callbacks from here until the next call, so that no frame can hang. */
  beginFrame(): void {
    this.halted = false;
    this.#callsInFrame = 0;
    this.#overdueCallsInFrame = 0;
  }

  #run(wait: Wait): void {
    const chain = this.#overdue?.get(wait);
    this.#queue.remove(wait);
    this.#latest = wait;
    if (chain !== undefined && ++chain.length > LONGEST_CHAIN) {
      this.#failure ??= { error: chainTooLong() };
      return;
    }
    try {
      wait.context.run(wait.callback);
    } catch (error) {
      this.#failure ??= { error };
    }
  }

  #endMove(): void {
    const failure = this.#failure;
    this.#latest = undefined;
    this.#failure = undefined;
    if (failure !== undefined) throw failure.error;
  }
}

function chainTooLong(): RangeError {
  return new RangeError(
    `a callback set ${LONGEST_CHAIN} wake-ups in a row that were already due: ` +
      'give it a deadline later than the last',
  );
}

function tooManyCalls(): RangeError {
  return new RangeError(
    `a frame may run ${MOST_OVERDUE_CALLS} overdue callbacks at most: ` +
      "give a 'burst' ticker a longer period or missed: 'skip', or lower timeScale or maxDelta",
  );
}
