import {
  type Clock,
  checkWakeArguments,
  PRECISIONS,
  type Precision,
  type WakeOptions,
  type Wakeup,
} from '../clock/clock.ts';
import { Deadline, DeadlineQueue } from '../clock/deadline-queue.ts';
import { declareFeatures, type RecurringWakeup } from '../clock/features.ts';
import type { Alarm, CallContext, WakeHost } from '../host/host.ts';
import type { GameTime } from '../time/game-time.ts';
import { toNumber } from '../time/to-number.ts';
import { ALLOWANCES, type Allowance, MOST_IDLE_READS, Pacer } from './precision.ts';

/** With no budget to meet each of them, a crowd of deadlines this close shares one wake-up. */
const CROWD_WINDOW_MS = 1;
const SMALLEST_CROWD = 3;
/** About what a wake-up costs. Charging it keeps a crowd from being met one deadline at a time. */
const CROWD_WAKE_COST_MS = 0.06;

/** The waits of one precision level, and when they need the thread awake. */
export class Lane<Entry extends Deadline> {
  readonly precision: Precision;
  readonly pacer: Pacer;
  readonly queue: DeadlineQueue<Entry> = new DeadlineQueue();

  constructor(precision: Precision, pacer: Pacer) {
    this.precision = precision;
    this.pacer = pacer;
  }

  /** Infinity if nothing waits. */
  get firstDeadlineMs(): number {
    return this.queue.firstKey / 1e6;
  }

  /** When to wake for the first deadline alone. */
  get firstWakeMs(): number {
    const deadlineMs = this.firstDeadlineMs;
    return deadlineMs - this.pacer.leadMs(deadlineMs);
  }

  /** When to wake, all deadlines considered. Call it once for each wake-up. */
  planWakeMs(timeMs: number): number {
    const deadlineMs = this.firstDeadlineMs;
    if (deadlineMs === Number.POSITIVE_INFINITY) return deadlineMs;
    const leadMs = this.pacer.leadMs(deadlineMs);
    const crowd = this.queue.surveyUpTo((deadlineMs + CROWD_WINDOW_MS) * 1e6);
    if (crowd.count < SMALLEST_CROWD) return deadlineMs - leadMs;
    this.pacer.spend(timeMs, CROWD_WAKE_COST_MS);
    return leadMs > 0 && leadMs === this.pacer.margin.ms ? deadlineMs - leadMs : crowd.latest / 1e6;
  }
}

/** What a wait tells its scheduler. */
export interface Registry {
  countKeeper(change: 1 | -1): void;
  enter(wait: Wait): void;
  withdraw(wait: Wait): void;
}

/** A wake-up on a real clock. */
export class Wait extends Deadline implements RecurringWakeup {
  readonly callback: () => void;
  readonly context: CallContext;
  readonly lane: Lane<Wait>;
  readonly #registry: Registry;
  #pending: boolean = false;
  #refed: boolean = true;

  constructor(callback: () => void, context: CallContext, lane: Lane<Wait>, registry: Registry) {
    super(0n);
    this.callback = callback;
    this.context = context;
    this.lane = lane;
    this.#registry = registry;
  }

  /** Taken from its queue to run, and neither cancelled nor set again since. */
  get ready(): boolean {
    return this.#pending && this.slot < 0;
  }

  set(ticks: bigint): void {
    this.lane.queue.remove(this);
    this.renew(ticks);
    this.#mark(true, this.#refed);
    this.#registry.enter(this);
  }

  /** It is about to run. */
  finish(): void {
    this.#mark(false, this.#refed);
  }

  cancel(): void {
    if (!this.#pending) return;
    this.finish();
    this.#registry.withdraw(this);
  }

  ref(): void {
    this.#mark(this.#pending, true);
  }

  unref(): void {
    this.#mark(this.#pending, false);
  }

  #mark(pending: boolean, refed: boolean): void {
    const kept = this.#pending && this.#refed;
    this.#pending = pending;
    this.#refed = refed;
    if (kept !== (pending && refed)) this.#registry.countKeeper(kept ? -1 : 1);
  }
}

/** An alarm keeps its own time, which may drift from the clock's or stop during a suspend. */
const LONGEST_ARM_MS = 5000;
/** How long to leave a clock that has not moved since the alarm was set. */
const STALLED_CLOCK_RETRY_MS = 1;

/**
 * All of a thread's waits on a real clock, served by one alarm.
 *
 * A pass takes what is due, holds the thread for the last stretch, and runs the first callback.
 * Each further callback, and then the planning of the next pass, gets an event-loop turn of its
 * own: promise jobs run in between, as with Node's timers, and I/O is polled between passes.
 */
export class Scheduler {
  readonly #host: WakeHost;
  readonly #lanes: readonly Lane<Wait>[];
  #alarm: Alarm | undefined;
  /** The lane that the alarm is set for, and for when. */
  #armedLane: Lane<Wait> | undefined;
  #armedForMs: number = Number.POSITIVE_INFINITY;
  #armedAtMs: number = Number.NaN;
  #keepers: number = 0;
  #inPass: boolean = false;
  #stalled: boolean = false;
  /** This pass's waits, and the next of them to run. */
  #ready: Wait[] = [];
  #nextReady: number = 0;

  constructor(host: WakeHost, allowanceOf: (precision: Precision) => Allowance) {
    this.#host = host;
    this.#lanes = PRECISIONS.map((level) => new Lane(level, new Pacer(host, allowanceOf(level))));
  }

  /** Null before the first wait. */
  get alarmApi(): string | null {
    return this.#alarm?.api ?? null;
  }

  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    const wait = this.createWait(callback, checkWakeArguments(deadline, callback, options));
    wait.set(deadline.ticks);
    return wait;
  }

  createWait(callback: () => void, precision: Precision): Wait {
    this.#alarm ??= this.#host.createAlarm(this.#onAlarm);
    const lane = this.#lanes[PRECISIONS.indexOf(precision)] as Lane<Wait>;
    return new Wait(callback, this.#host.captureContext(), lane, this.#registry);
  }

  cancelAll(): void {
    for (const wait of this.#ready) wait.cancel();
    for (let wait = this.#earliest(); wait !== undefined; wait = this.#earliest()) wait.cancel();
  }

  // During a pass the alarm is left alone: its end settles all of this once.
  readonly #registry: Registry = {
    countKeeper: (change: 1 | -1): void => {
      this.#keepers += change;
      if (!this.#inPass && this.#keepers === (change === 1 ? 1 : 0)) {
        this.#alarm?.keepAlive(change === 1);
      }
    },
    enter: (wait: Wait): void => {
      const { lane } = wait;
      lane.queue.add(wait);
      if (!this.#inPass && lane.queue.first === wait && lane.firstWakeMs < this.#armedForMs) {
        this.#arm(lane, lane.firstWakeMs);
      }
    },
    withdraw: (wait: Wait): void => {
      wait.lane.queue.remove(wait);
      if (!this.#inPass && this.#earliest() === undefined) this.#disarm();
    },
  };

  readonly #onAlarm = (): void => {
    if (this.#inPass) return;
    this.#stalled = this.#host.nowMs() === this.#armedAtMs;
    this.#pass();
  };

  readonly #pass = (): void => {
    const { now, nowMs, nextTurn } = this.#host;
    this.#inPass = true;
    const first = this.#earliest();
    const time = now();
    const timeMs = time.toMilliseconds();
    const early = first !== undefined && first.ticks > time.ticks;
    const holder = early && !this.#stalled ? this.#laneThatMayHold(timeMs) : undefined;
    const ready = this.#takeDue(first && holder ? first.ticks : time.ticks);
    // Bookkeeping comes first and the spin last, because code runs cold after a sleep.
    for (let turn = 1; turn < ready.length; turn++) nextTurn(this.#runNext);
    nextTurn(this.#plan);
    if (first === undefined || ready.length === 0) return;
    this.#stalled = false;
    if (holder !== undefined) {
      this.#report(first, () => this.#holdAndRun(first, holder.pacer));
      return;
    }
    this.#learnDelay(nowMs());
    this.#runNext();
  };

  /** The delay includes the pass's own bookkeeping, which the margin has to leave room for. */
  #learnDelay(timeMs: number): void {
    // An alarm that was set for the past, or went off early, says nothing.
    if (this.#armedForMs > this.#armedAtMs && timeMs >= this.#armedForMs) {
      this.#armedLane?.pacer.margin.observe(timeMs - this.#armedForMs);
    }
    this.#armedLane = undefined;
  }

  #holdAndRun(wait: Wait, pacer: Pacer): void {
    const { now, nowMs } = this.#host;
    const { callback, ticks } = wait;
    const timeMs = nowMs();
    this.#nextReady = 1;
    this.#learnDelay(timeMs);
    pacer.hold(timeMs, toNumber(ticks) / 1e6);
    // The last reads are made here, so that no cold code lies between them and the callback.
    for (let reads = 0; now().ticks < ticks; reads++) {
      if (reads < MOST_IDLE_READS) continue;
      this.#putBack();
      return;
    }
    wait.finish();
    callback();
  }

  readonly #runNext = (): void => {
    const wait = this.#ready[this.#nextReady++];
    if (wait === undefined || !wait.ready) return;
    wait.finish();
    this.#report(wait, wait.callback);
  };

  #report(wait: Wait, callback: () => void): void {
    try {
      wait.context.run(callback);
    } catch (error) {
      this.#host.reportError(error);
    }
  }

  readonly #plan = (): void => {
    this.#ready = [];
    const timeMs = this.#host.nowMs();
    let soonest: Lane<Wait> | undefined;
    let wakeMs = Number.POSITIVE_INFINITY;
    for (const lane of this.#lanes) {
      const laneWakeMs = lane.planWakeMs(timeMs);
      if (laneWakeMs < wakeMs) {
        soonest = lane;
        wakeMs = laneWakeMs;
      }
    }
    if (this.#stalled) wakeMs = Math.max(wakeMs, timeMs + STALLED_CLOCK_RETRY_MS);
    // A turn keeps the process alive, so waits that are all unref'd go through the alarm.
    if (wakeMs <= timeMs && this.#keepers > 0) {
      this.#host.nextTurn(this.#pass);
      return;
    }
    this.#inPass = false;
    this.#alarm?.keepAlive(this.#keepers > 0);
    if (soonest === undefined) this.#disarm();
    else this.#arm(soonest, wakeMs);
  };

  #earliest(): Wait | undefined {
    let earliest: Wait | undefined;
    for (const { queue } of this.#lanes) {
      const { first } = queue;
      if (first !== undefined && (earliest === undefined || first.isBefore(earliest))) {
        earliest = first;
      }
    }
    return earliest;
  }

  #laneThatMayHold(timeMs: number): Lane<Wait> | undefined {
    return this.#lanes.find(
      (lane) => lane.firstDeadlineMs - timeMs <= lane.pacer.longestHoldMs(timeMs),
    );
  }

  #takeDue(limitTicks: bigint): Wait[] {
    this.#nextReady = 0;
    for (let wait = this.#earliest(); wait && wait.ticks <= limitTicks; wait = this.#earliest()) {
      wait.lane.queue.remove(wait);
      this.#ready.push(wait);
    }
    return this.#ready;
  }

  #putBack(): void {
    for (const wait of this.#ready) wait.lane.queue.add(wait);
    this.#ready = [];
    this.#stalled = true;
  }

  #arm(lane: Lane<Wait>, wakeMs: number): void {
    this.#armedLane = lane;
    this.#armedForMs = wakeMs;
    this.#armedAtMs = this.#host.nowMs();
    const delayMs = Math.min(Math.max(wakeMs - this.#armedAtMs, 0), LONGEST_ARM_MS);
    this.#alarm?.arm(delayMs);
  }

  #disarm(): void {
    this.#armedForMs = Number.POSITIVE_INFINITY;
    this.#alarm?.disarm();
  }
}

export interface SystemClock {
  readonly clock: Clock;
  /** Null before the first wait. */
  readonly alarmApi: () => string | null;
}

export function createSystemClock(host: WakeHost): SystemClock {
  // Made at the first wait, so that a program that only reads the time does not pay for it.
  let made: Scheduler | undefined;
  const scheduler = (): Scheduler => {
    made ??= new Scheduler(host, (precision) => ALLOWANCES[precision]);
    return made;
  };
  const wakeAt = (deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup =>
    scheduler().wakeAt(deadline, callback, options);
  const clock: Clock = { now: host.now, wakeAt };
  declareFeatures(clock, {
    real: true,
    onPageTime: true,
    nowMs: host.nowMs,
    recurringWakeup: (callback: () => void, precision: Precision): RecurringWakeup =>
      scheduler().createWait(callback, precision),
  });
  return { clock, alarmApi: (): string | null => made?.alarmApi ?? null };
}
