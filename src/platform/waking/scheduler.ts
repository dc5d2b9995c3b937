import {
  checkWakeArguments,
  PRECISIONS,
  type Precision,
  type WakeOptions,
  type Wakeup,
} from '../../clock/clock.ts';
import { Deadline } from '../../clock/deadline-queue.ts';
import type { GameTime } from '../../time/game-time.ts';
import type { Alarm, CallContext, WakeHost } from './host.ts';
import { Lane } from './lane.ts';
import { type Allowance, Pacer } from './pacer.ts';

/** An alarm keeps its own time, which may drift from the clock's or stop during a suspend. */
const LONGEST_ARM_MS = 5000;
/** How long to leave a clock that has not moved since the alarm was set. */
const STALLED_CLOCK_RETRY_MS = 1;

/** What a wait tells its scheduler. */
interface Registry {
  countKeeper(change: 1 | -1): void;
  withdraw(wait: Wait): void;
}

class Wait extends Deadline implements Wakeup {
  readonly lane: Lane<Wait>;
  readonly context: CallContext;
  /** Undefined once it has run or was cancelled. */
  callback: (() => void) | undefined;
  readonly #registry: Registry;
  #keepsAlive: boolean = false;

  constructor(
    ticks: bigint,
    callback: () => void,
    context: CallContext,
    lane: Lane<Wait>,
    registry: Registry,
  ) {
    super(ticks);
    this.lane = lane;
    this.context = context;
    this.callback = callback;
    this.#registry = registry;
  }

  cancel(): void {
    if (this.callback === undefined) return;
    this.unref();
    this.callback = undefined;
    this.#registry.withdraw(this);
  }

  ref(): void {
    if (this.#keepsAlive || this.callback === undefined) return;
    this.#keepsAlive = true;
    this.#registry.countKeeper(1);
  }

  unref(): void {
    if (!this.#keepsAlive) return;
    this.#keepsAlive = false;
    this.#registry.countKeeper(-1);
  }
}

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
    const precision = checkWakeArguments(deadline, callback, options);
    this.#alarm ??= this.#host.createAlarm(this.#onAlarm);
    const lane = this.#lanes[PRECISIONS.indexOf(precision)] as Lane<Wait>;
    const context = this.#host.captureContext();
    const wait = new Wait(deadline.ticks, callback, context, lane, this.#registry);
    lane.queue.add(wait);
    wait.ref();
    if (!this.#inPass && lane.queue.first === wait && lane.firstWakeMs < this.#armedForMs) {
      this.#arm(lane, lane.firstWakeMs);
    }
    return wait;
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
    withdraw: (wait: Wait): void => {
      wait.lane.queue.remove(wait);
      if (!this.#inPass && this.#earliest() === undefined) this.#disarm();
    },
  };

  readonly #onAlarm = (): void => {
    if (this.#inPass) return;
    const timeMs = this.#host.nowMs();
    // Skipped for an alarm that was set for the past, or went off early.
    if (this.#armedForMs > this.#armedAtMs && timeMs >= this.#armedForMs) {
      this.#armedLane?.pacer.margin.observe(timeMs - this.#armedForMs);
    }
    this.#stalled = timeMs === this.#armedAtMs;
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
    if (holder !== undefined) {
      holder.pacer.hold(nowMs(), first.approximateTicks / 1e6);
      if (now().ticks < first.ticks) {
        this.#putBack();
        return;
      }
    }
    this.#stalled = false;
    this.#runNext();
  };

  readonly #runNext = (): void => {
    const wait = this.#ready[this.#nextReady++];
    const callback = wait?.callback;
    if (wait === undefined || callback === undefined) return;
    wait.cancel();
    wait.context.run(callback);
  };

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
    this.#alarm?.arm(delayMs, lane.precision);
  }

  #disarm(): void {
    this.#armedForMs = Number.POSITIVE_INFINITY;
    this.#alarm?.disarm();
  }
}
