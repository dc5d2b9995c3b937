import {
  type Clock,
  checkWakeArguments,
  type Precision,
  type WakeOptions,
  type Wakeup,
} from '../clock/clock.ts';
import { comingOrder } from '../clock/deadline-queue.ts';
import { declareFeatures, type RecurringWakeup } from '../clock/features.ts';
import type { Alarm, CallContext, WakeHost } from '../host/host.ts';
import type { GameTime } from '../time/game-time.ts';
import { toNumber } from '../time/to-number.ts';
import { Contention, Pacer } from './precision.ts';
import { Queued, WaitQueue } from './wait-queue.ts';

/** An alarm keeps its own time, which may drift from the clock's or stop during a suspend. */
const LONGEST_ARM_MS = 5000;
/** How long to leave a clock that has not moved since the alarm was set. */
const FROZEN_CLOCK_RETRY_MS = 1;
/** With no budget to meet each of them, a crowd of deadlines this close shares one wake-up. */
const CROWD_WINDOW_MS = 1;
const SMALLEST_CROWD = 3;
/** About what a wake-up costs. Charging it keeps a crowd from being met one deadline at a time. */
const CROWD_WAKE_COST_MS = 0.06;

/** A long pass lets I/O in after this many callbacks, or about a tenth of a millisecond. */
const MOST_CALLS_A_TURN = 100;

/**
 * On a busy core, Linux makes a thread pay for the CPU it has used by waiting at its next wake-up.
 * A few empty wake-ups straight after a pass take that wait, at a time when nothing is due.
 */
const DECOYS = 3;
const DECOY_DELAY_MS = 0.1;
/** The wait lasts up to a tick of the kernel, so a nearer deadline leaves no room for it. */
const DECOY_ROOM_MS = 4;

/** The waits of one precision level. */
interface Lane {
  readonly precision: Precision;
  readonly queue: WaitQueue<Wait>;
  readonly pacer: Pacer;
}

/** A wait that is 'set' is in its queue, or taken for this pass. 'suspended' has no deadline. */
type WaitState = 'idle' | 'set' | 'suspended';

/** A wake-up on the system clock. */
class Wait extends Queued implements RecurringWakeup {
  state: WaitState = 'idle';
  refed: boolean = true;
  readonly callback: () => void;
  readonly receiver: object | undefined;
  readonly context: CallContext;
  readonly lane: Lane;
  readonly #scheduler: Scheduler;

  constructor(
    callback: () => void,
    receiver: object | undefined,
    context: CallContext,
    lane: Lane,
    scheduler: Scheduler,
  ) {
    super(0n);
    this.callback = callback;
    this.receiver = receiver;
    this.context = context;
    this.lane = lane;
    this.#scheduler = scheduler;
  }

  set(ticks: bigint): void {
    this.#scheduler.set(this, ticks);
  }

  suspend(): void {
    this.#scheduler.change(this, 'suspended', this.refed);
  }

  cancel(): void {
    this.#scheduler.change(this, 'idle', this.refed);
  }

  ref(): void {
    this.#scheduler.change(this, this.state, true);
  }

  unref(): void {
    this.#scheduler.change(this, this.state, false);
  }
}

/**
 * All of a thread's waits on the system clock, served by one alarm.
 *
 * A pass takes what is due, holds the thread until the first deadline if it may, and runs the
 * callbacks with promise jobs in between, as Node's timers do. I/O is polled between passes.
 */
export class Scheduler {
  /** Of the latest alarm; null before the first wait. */
  alarmApi: string | null = null;
  readonly #host: WakeHost;
  /** Those in use. They are walked by index: an iterator is dear in code that runs once a frame. */
  readonly #lanes: Lane[] = [];
  readonly #contention: Contention = new Contention();
  /** Open only while something waits. */
  #alarm: Alarm | undefined;
  /** The lane that the alarm is set for, for when, and when it was set. */
  #armedLane: Lane | undefined;
  #armedForMs: number = Infinity;
  #armedAtMs: number = Number.NaN;
  /** The waits that are not idle, and those of them that keep the process alive. */
  #waitCount: number = 0;
  #refCount: number = 0;
  #decoysLeft: number = 0;
  #closing: boolean = false;
  #inPass: boolean = false;
  #clockFrozen: boolean = false;
  /** This pass's waits, and the next of them to run. */
  #ready: Wait[] = [];
  #nextReady: number = 0;
  /** A wait of this order or higher was set after they were taken. */
  #firstLaterOrder: number = 0;

  constructor(host: WakeHost) {
    this.#host = host;
  }

  createWait(callback: () => void, precision: Precision, receiver?: object): Wait {
    let lane = this.#lanes.find((used) => used.precision === precision);
    if (lane === undefined) {
      lane = { precision, queue: new WaitQueue(), pacer: new Pacer(this.#host, precision) };
      this.#lanes.push(lane);
    }
    return new Wait(callback, receiver, this.#host.captureContext(), lane, this);
  }

  set(wait: Wait, ticks: bigint): void {
    const { lane } = wait;
    const { queue } = lane;
    if (wait.state === 'set') queue.remove(wait);
    // A ticker is set from one beat to the next, so the distance is its period.
    const lastKey = wait.key;
    wait.renew(ticks);
    queue.add(wait, lastKey === 0 ? 0 : Math.round((wait.key - lastKey) / 1000));
    this.#count(wait, 'set', wait.refed);
    if (this.#inPass) return;
    if (queue.first === wait) {
      const wakeMs = queue.firstMs - this.#leadMs(lane);
      if (wakeMs < this.#armedForMs) this.#arm(lane, wakeMs);
    }
    this.#settleAlarm();
  }

  change(wait: Wait, state: WaitState, refed: boolean): void {
    if (wait.state === 'set' && state !== 'set') wait.lane.queue.remove(wait);
    this.#count(wait, state, refed);
    if (!this.#inPass) this.#settleAlarm();
  }

  #count(wait: Wait, state: WaitState, refed: boolean): void {
    if (wait.state !== 'idle') {
      this.#waitCount--;
      if (wait.refed) this.#refCount--;
    }
    if (state !== 'idle') {
      this.#waitCount++;
      if (refed) this.#refCount++;
    }
    wait.state = state;
    wait.refed = refed;
  }

  readonly #onAlarm = (): void => {
    if (this.#decoysLeft > 0) this.#onDecoy();
    else if (!this.#inPass) this.#pass();
  };

  #onDecoy(): void {
    const timeMs = this.#host.nowMs();
    const queued = this.#contention.observeDecoy(timeMs - this.#armedAtMs - DECOY_DELAY_MS);
    this.#decoysLeft = queued ? 0 : this.#decoysLeft - 1;
    this.#setAlarm(timeMs);
  }

  readonly #pass = (): void => {
    this.#inPass = true;
    const { ticks } = this.#host.now();
    const timeMs = toNumber(ticks) / 1e6;
    this.#clockFrozen = timeMs === this.#armedAtMs;
    const first = this.#earliest();
    const holder = first !== undefined && first.ticks > ticks ? this.#holder(timeMs) : undefined;
    this.#takeDue(first !== undefined && holder !== undefined ? first.ticks : ticks);
    if (first === undefined || this.#ready.length === 0) {
      this.#endPass();
      return;
    }
    this.#clockFrozen = false;
    this.#nextReady = 1;
    try {
      // All bookkeeping is done before the hold, because code runs cold after a sleep.
      first.context.run(() => this.#runFirst(first, holder));
    } catch (error) {
      this.#host.reportError(error);
    }
    if (this.#ready.length <= 1) this.#endPass();
    else this.#scheduleRest();
  };

  #runFirst(wait: Wait, holder: Pacer | undefined): void {
    const { nowMs } = this.#host;
    const { callback, receiver, ticks } = wait;
    const wokeMs = nowMs();
    const deadlineMs = wait.key / 1e6;
    let beganMs = wokeMs;
    this.#count(wait, 'idle', wait.refed);
    if (holder !== undefined) {
      holder.spend(wokeMs, Math.max(deadlineMs - wokeMs, 0));
      beganMs = holder.holdUntil(ticks);
      if (Number.isNaN(beganMs)) {
        this.#putBack();
        return;
      }
    }
    try {
      callback.call(receiver);
    } finally {
      this.#learn(wokeMs, beganMs, deadlineMs);
    }
  }

  #learn(wokeMs: number, beganMs: number, deadlineMs: number): void {
    const lane = this.#armedLane;
    const armedForMs = this.#armedForMs;
    // An alarm that was set for the past, or went off early, says nothing.
    if (lane === undefined || armedForMs <= this.#armedAtMs || wokeMs < armedForMs) return;
    if (!this.#contention.busy) lane.pacer.lead.observe(wokeMs - armedForMs);
    const stepMs = this.#alarm?.stepMs ?? 0;
    this.#contention.observe(beganMs - Math.max(deadlineMs, armedForMs) - stepMs);
  }

  /** Where promise jobs cannot be run on demand, each callback needs a turn of its own. */
  #scheduleRest(): void {
    const { runJobs, nextTurn } = this.#host;
    const turns = runJobs === undefined ? this.#ready.length - this.#nextReady : 1;
    for (let turn = 0; turn < turns; turn++) nextTurn(this.#runRest);
  }

  readonly #runRest = (): void => {
    const { runJobs } = this.#host;
    const ready = this.#ready;
    const end = Math.min(ready.length, this.#nextReady + MOST_CALLS_A_TURN);
    try {
      this.#runNext();
      while (runJobs !== undefined && this.#nextReady < end) {
        runJobs();
        this.#runNext();
      }
    } finally {
      if (this.#nextReady === ready.length) this.#endPass();
      // Also after a job has thrown, which the runtime reports as uncaught.
      else if (runJobs !== undefined) this.#scheduleRest();
    }
  };

  #runNext(): void {
    const wait = this.#ready[this.#nextReady++] as Wait;
    if (wait.state !== 'set' || wait.order >= this.#firstLaterOrder) return;
    this.#count(wait, 'idle', wait.refed);
    try {
      wait.context.run(wait.callback, wait.receiver);
    } catch (error) {
      this.#host.reportError(error);
    }
  }

  #endPass(): void {
    const timeMs = this.#host.nowMs();
    let soonest: Lane | undefined;
    let wakeMs = Infinity;
    for (let index = 0; index < this.#lanes.length; index++) {
      const lane = this.#lanes[index] as Lane;
      if (lane.queue.size === 0) continue;
      const laneWakeMs = this.#wakeMsOf(lane, timeMs);
      if (laneWakeMs >= wakeMs) continue;
      soonest = lane;
      wakeMs = laneWakeMs;
    }
    if (this.#clockFrozen) wakeMs = Math.max(wakeMs, timeMs + FROZEN_CLOCK_RETRY_MS);
    this.#ready = [];
    this.#armedLane = undefined;
    this.#armedForMs = Infinity;
    // A turn keeps the process alive, so waits that are all unref'd go through the alarm.
    if (wakeMs <= timeMs && this.#refCount > 0) {
      this.#host.nextTurn(this.#pass);
      return;
    }
    this.#inPass = false;
    if (this.#waitCount > 0) this.#arm(soonest, wakeMs);
    this.#settleAlarm();
  }

  #wakeMsOf(lane: Lane, timeMs: number): number {
    const { queue, pacer } = lane;
    const { firstMs } = queue;
    const leadMs = this.#leadMs(lane);
    // A crowd is counted only when it is about to run, so that one far ahead costs nothing.
    if (queue.size < SMALLEST_CROWD || firstMs > timeMs + CROWD_WINDOW_MS) return firstMs - leadMs;
    const crowd = queue.surveyUpTo(firstMs + CROWD_WINDOW_MS);
    if (crowd.count < SMALLEST_CROWD) return firstMs - leadMs;
    pacer.spend(timeMs, CROWD_WAKE_COST_MS);
    const affordable = leadMs > 0 && leadMs === pacer.lead.ms;
    return affordable ? firstMs - leadMs : crowd.latestMs;
  }

  #leadMs({ queue, pacer }: Lane): number {
    return this.#contention.busy ? 0 : pacer.leadMs(queue.firstMs);
  }

  /** A level that can pay for a hold until its own first deadline, and so until any earlier one. */
  #holder(timeMs: number): Pacer | undefined {
    if (this.#clockFrozen || this.#contention.busy) return undefined;
    for (let index = 0; index < this.#lanes.length; index++) {
      const { queue, pacer } = this.#lanes[index] as Lane;
      if (queue.size > 0 && queue.firstMs - timeMs <= pacer.longestHoldMs(timeMs)) return pacer;
    }
    return undefined;
  }

  #earliest(): Wait | undefined {
    let earliest: Wait | undefined;
    for (let index = 0; index < this.#lanes.length; index++) {
      const { first } = (this.#lanes[index] as Lane).queue;
      if (first !== undefined && (earliest === undefined || first.isBefore(earliest)))
        earliest = first;
    }
    return earliest;
  }

  #takeDue(limitTicks: bigint): void {
    this.#firstLaterOrder = comingOrder();
    for (let wait = this.#earliest(); wait && wait.ticks <= limitTicks; wait = this.#earliest()) {
      const { queue } = wait.lane;
      let boundKey = toNumber(limitTicks);
      for (let index = 0; index < this.#lanes.length; index++) {
        const other = (this.#lanes[index] as Lane).queue;
        if (other !== queue) boundKey = Math.min(boundKey, other.firstKey);
      }
      queue.takeRun(boundKey, this.#ready);
    }
  }

  #putBack(): void {
    for (const wait of this.#ready) {
      wait.lane.queue.add(wait, 0);
      this.#count(wait, 'set', wait.refed);
    }
    this.#ready = [];
    this.#clockFrozen = true;
  }

  #arm(lane: Lane | undefined, wakeMs: number): void {
    this.#alarm ??= this.#host.createAlarm(this.#onAlarm);
    this.alarmApi = this.#alarm.api;
    this.#armedLane = lane;
    this.#armedForMs = wakeMs;
    const fine = (this.#alarm.stepMs ?? Infinity) < DECOY_DELAY_MS;
    const { busy } = this.#contention;
    this.#decoysLeft = busy && fine && lane?.precision !== 'eco' ? DECOYS : 0;
    this.#setAlarm(this.#host.nowMs());
  }

  #setAlarm(timeMs: number): void {
    const delayMs = Math.min(Math.max(this.#armedForMs - timeMs, 0), LONGEST_ARM_MS);
    if (delayMs < DECOY_ROOM_MS || delayMs === LONGEST_ARM_MS) this.#decoysLeft = 0;
    this.#armedAtMs = timeMs;
    this.#alarm?.arm(this.#decoysLeft > 0 ? DECOY_DELAY_MS : delayMs);
  }

  #settleAlarm(): void {
    if (this.#alarm === undefined) return;
    this.#alarm.keepAlive(this.#refCount > 0);
    if (this.#waitCount > 0 || this.#closing) return;
    // A turn later, since the code that a wait resumes nearly always sets another.
    this.#closing = true;
    this.#host.nextTurn(this.#closeIfIdle);
  }

  readonly #closeIfIdle = (): void => {
    this.#closing = false;
    if (this.#waitCount > 0 || this.#inPass) return;
    this.#alarm?.close();
    this.#alarm = undefined;
    this.#decoysLeft = 0;
    this.#armedForMs = Infinity;
  };
}

export interface SystemClock {
  readonly clock: Clock;
  /** Null before the first wait. */
  readonly alarmApi: () => string | null;
}

export function createSystemClock(host: WakeHost): SystemClock {
  // Made at the first wait, so that a program that only reads the time does not pay for it.
  let scheduler: Scheduler | undefined;
  const recurringWakeup = (
    callback: () => void,
    precision: Precision,
    receiver?: object,
  ): RecurringWakeup => {
    scheduler ??= new Scheduler(host);
    return scheduler.createWait(callback, precision, receiver);
  };
  const wakeAt = (deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup => {
    const wait = recurringWakeup(callback, checkWakeArguments(deadline, callback, options));
    wait.set(deadline.ticks);
    return wait;
  };
  const clock: Clock = { now: host.now, wakeAt };
  declareFeatures(clock, { real: true, onPageTime: true, nowMs: host.nowMs, recurringWakeup });
  return { clock, alarmApi: (): string | null => scheduler?.alarmApi ?? null };
}
