import {
  checkWakeArguments,
  PRECISIONS,
  type Precision,
  type WakeOptions,
  type Wakeup,
} from '../../clock/clock.ts';
import type { GameTime } from '../../time/game-time.ts';
import { toNumber } from '../../time/to-number.ts';
import type { Alarm, WakeHost } from './host.ts';
import { Lane } from './lane.ts';
import { MOST_IDLE_READS } from './last-stretch.ts';
import { type Allowance, Pacer } from './pacer.ts';
import { type Registry, Wait } from './wait.ts';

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
      first.context.run(() => this.#holdAndRun(first, holder.pacer));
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
    wait.context.run(wait.callback);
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
