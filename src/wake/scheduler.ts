import type { Precision } from '../clock/clock.ts';
import type { Wait, WaitOwner } from '../clock/wait.ts';
import { WaitQueue } from '../clock/wait-queue.ts';
import type { WakeHost } from '../host/host.ts';
import { toNumber } from '../time/to-number.ts';
import { Contention } from './contention.ts';
import { Pacer } from './precision.ts';
import { ThreadAlarm } from './thread-alarm.ts';

/** A pass may run this long before it lets I/O in, */
const SHORTEST_PASS_MS = 0.2;
/** or this many times as long as I/O has just taken, so that busy I/O cannot starve the waits. */
const PASS_TO_IO_RATIO = 4;
/** How long to leave a clock that does not move. */
const FROZEN_CLOCK_RETRY_MS = 1;

/** With no budget to meet each of them, a crowd of deadlines this close shares one wake-up. */
const CROWD_WINDOW_MS = 1;
const CROWD_WINDOW_TICKS = 1_000_000n;
const SMALLEST_CROWD = 3;
/** About what a wake-up costs. Charging it keeps a crowd from being met one deadline at a time. */
const CROWD_WAKE_COST_MS = 0.06;

/** The waits of one precision level. */
interface Lane {
  readonly precision: Precision;
  readonly queue: WaitQueue;
  /** Undefined for `'eco'`, which never holds the thread. */
  readonly pacer: Pacer | undefined;
}

/**
 * All of a thread's waits on the system clock, served by one alarm.
 *
 * `#plan` sets the alarm a little before the first deadline. When it rings, `#runFirst` holds the
 * thread until then, and calls back. If more is due, `#runPass` runs it in the next turn of the event
 * loop, with promise jobs in between, as Node's timers do.
 */
export class Scheduler implements WaitOwner {
  readonly #host: WakeHost;
  readonly #contention: Contention = new Contention();
  readonly #alarm: ThreadAlarm;
  /** Those in use. They are walked by index: until V8 has optimised it, an iterator makes garbage. */
  readonly #lanes: Lane[] = [];
  /** What a pass has yet to run. A wait that is set meanwhile gets its turn after these. */
  readonly #due: WaitQueue = new WaitQueue();
  /** The lane that the alarm is set for. */
  #alarmLane: Lane | undefined;
  /** It is running waits, or has asked for a turn, and will plan afterwards. */
  #awake: boolean = false;
  #plannedAtMs: number = Number.NaN;

  constructor(host: WakeHost) {
    this.#host = host;
    this.#alarm = new ThreadAlarm(host, this.#contention, () => {
      if (!this.#awake) this.#runFirst(true);
    });
  }

  /** Null before the first wait. */
  get alarmApi(): string | null {
    return this.#alarm.api;
  }

  enqueue(wait: Wait): void {
    const lane = this.#laneOf(wait.precision);
    lane.queue.add(wait);
    if (this.#awake) return;
    if (lane.queue.first === wait) {
      const wakeMs = this.#wakeMsFor(wait, lane);
      if (wakeMs < this.#alarm.ringAtMs) this.#setAlarm(lane, wakeMs, this.#host.nowMs());
    }
    this.#alarm.keepAlive(this.#keepsAlive());
  }

  onChange(): void {
    if (this.#awake) return;
    if (this.#earliest() === undefined) this.#alarm.release();
    else this.#alarm.keepAlive(this.#keepsAlive());
  }

  #runFirst(byAlarm: boolean): void {
    const { ticks } = this.#host.now();
    const wokeMs = toNumber(ticks) / 1e6;
    const wait = this.#earliest();
    let frozen = wokeMs === this.#plannedAtMs;
    this.#awake = true;
    if (wait !== undefined && wait.ticks <= ticks) {
      frozen = false;
      if (byAlarm) this.#learnFromAlarm(wait, wokeMs);
      this.#run(wait);
    } else if (wait !== undefined && !(frozen && byAlarm)) {
      const pacer = this.#pacerThatCanHold(wokeMs);
      if (byAlarm) this.#learnFromAlarm(wait, wokeMs);
      if (pacer !== undefined) frozen = !this.#holdAndRun(wait, pacer, wokeMs);
    }
    this.#plan(byAlarm, frozen);
  }

  #run(wait: Wait): void {
    wait.queue?.remove(wait);
    try {
      wait.context.run(wait.callback);
    } catch (error) {
      this.#host.reportError(error);
    }
  }

  /** Returns false if the clock stood still, and leaves the wait pending then. */
  #holdAndRun(wait: Wait, pacer: Pacer, wokeMs: number): boolean {
    const { callback, ticks } = wait;
    let lateMs = 0;
    wait.queue?.remove(wait);
    try {
      // Code runs slowly after a sleep, so all that can comes before the hold, the context too.
      wait.context.run(() => {
        lateMs = pacer.holdUntil(ticks, wokeMs);
        if (lateMs >= 0) callback();
      });
    } catch (error) {
      this.#host.reportError(error);
    }
    if (lateMs >= 0) this.#contention.observe(lateMs);
    else this.#laneOf(wait.precision).queue.add(wait);
    return lateMs >= 0;
  }

  #learnFromAlarm(first: Wait, wokeMs: number): void {
    const pacer = this.#alarmLane?.pacer;
    const { ringAtMs, setAtMs } = this.#alarm;
    // An alarm that was set for the past, or rang early, says nothing.
    if (pacer === undefined || ringAtMs <= setAtMs || wokeMs < ringAtMs) return;
    if (!this.#contention.busy) pacer.lead.observe(wokeMs - ringAtMs);
    const lateMs = wokeMs - Math.max(toNumber(first.ticks) / 1e6, ringAtMs);
    // Before its deadline, the hold will tell how late it was.
    if (lateMs >= 0) this.#contention.observe(lateMs - this.#alarm.stepMs);
  }

  /** Always in a turn of its own: inside the alarm's callback, a job that threw would abort Node. */
  readonly #runPass = (): void => {
    const { now, nowMs, nextTurn, runJobs } = this.#host;
    const due = this.#due;
    const { ticks } = now();
    // Waits that are all unref'd must not keep adding to a pass, or the process could never exit.
    if (due.size === 0 || this.#keepsAlive()) {
      let wait = this.#earliest();
      for (; wait !== undefined && wait.ticks <= ticks; wait = this.#earliest()) {
        wait.queue?.remove(wait);
        due.add(wait);
      }
    }
    if (due.size === 0) {
      this.#runFirst(false);
    } else if (runJobs === undefined) {
      // Where promise jobs cannot be run on demand, each callback needs a turn of its own.
      for (let turn = 1; turn < due.size; turn++) nextTurn(this.#runNextDue);
      nextTurn(() => (this.#keepsAlive() ? this.#runPass() : this.#plan(false, false)));
      this.#runNextDue();
    } else {
      const startMs = toNumber(ticks) / 1e6;
      const ioMs = startMs - this.#plannedAtMs;
      const endMs = startMs + Math.max(SHORTEST_PASS_MS, ioMs * PASS_TO_IO_RATIO);
      try {
        this.#runNextDue();
        while (due.size > 0 && nowMs() < endMs) {
          runJobs();
          this.#runNextDue();
        }
      } finally {
        // Also after a job has thrown, which the runtime reports as uncaught.
        this.#plan(false, false);
      }
    }
  };

  readonly #runNextDue = (): void => {
    if (this.#due.first !== undefined) this.#run(this.#due.first);
  };

  /** Asks for a turn if something is due, and otherwise sets the alarm. */
  #plan(afterAlarm: boolean, frozen: boolean): void {
    const nowMs = this.#host.nowMs();
    let soonest: Lane | undefined;
    let wakeMs = Infinity;
    for (let index = 0; index < this.#lanes.length; index++) {
      const lane = this.#lanes[index] as Lane;
      const laneWakeMs = this.#planLane(lane, nowMs);
      if (laneWakeMs >= wakeMs) continue;
      soonest = lane;
      wakeMs = laneWakeMs;
    }
    if (frozen) wakeMs = Math.max(wakeMs, nowMs + FROZEN_CLOCK_RETRY_MS);
    const keepsAlive = this.#keepsAlive();
    // A turn keeps the process alive, so waits that are all unref'd get only one for each alarm.
    if (this.#due.size > 0 || (wakeMs <= nowMs && (keepsAlive || afterAlarm))) {
      this.#plannedAtMs = nowMs;
      this.#host.nextTurn(this.#runPass);
      return;
    }
    this.#awake = false;
    if (soonest === undefined) this.#alarm.release();
    else this.#setAlarm(soonest, wakeMs, nowMs);
    this.#alarm.keepAlive(keepsAlive);
  }

  /** When to wake for a lane: for its first wait, or for the last of a crowd. */
  #planLane(lane: Lane, nowMs: number): number {
    const { queue, pacer } = lane;
    const { first } = queue;
    if (first === undefined) return Infinity;
    const wakeMs = this.#wakeMsFor(first, lane);
    if (queue.size < SMALLEST_CROWD) return wakeMs;
    const firstMs = toNumber(first.ticks) / 1e6;
    // A crowd is counted only when it is about to run, so that one far ahead costs nothing.
    if (Math.abs(firstMs - nowMs) > CROWD_WINDOW_MS) return wakeMs;
    const crowd = queue.surveyUpTo(first.ticks + CROWD_WINDOW_TICKS);
    if (crowd.count < SMALLEST_CROWD) return wakeMs;
    const canHold = !this.#contention.busy && pacer?.affordsWakeup(nowMs, CROWD_WAKE_COST_MS);
    return canHold ? wakeMs : toNumber(crowd.latestTicks) / 1e6;
  }

  #wakeMsFor(wait: Wait, { pacer }: Lane): number {
    const deadlineMs = toNumber(wait.ticks) / 1e6;
    return pacer === undefined || this.#contention.busy ? deadlineMs : pacer.wakeMsFor(deadlineMs);
  }

  #setAlarm(lane: Lane, wakeMs: number, nowMs: number): void {
    this.#alarmLane = lane;
    this.#plannedAtMs = nowMs;
    this.#alarm.set(wakeMs, nowMs, lane.pacer !== undefined);
  }

  /** Finds a level with enough budget to wait out its next deadline, and so any earlier one. */
  #pacerThatCanHold(nowMs: number): Pacer | undefined {
    if (this.#contention.busy) return undefined;
    for (let index = 0; index < this.#lanes.length; index++) {
      const { queue, pacer } = this.#lanes[index] as Lane;
      if (queue.first !== undefined && pacer?.canHoldUntil(queue.first.ticks, nowMs)) return pacer;
    }
    return undefined;
  }

  #earliest(): Wait | undefined {
    let earliest: Wait | undefined;
    for (let index = 0; index < this.#lanes.length; index++) {
      const { first } = (this.#lanes[index] as Lane).queue;
      if (earliest === undefined || first?.isBefore(earliest)) earliest = first;
    }
    return earliest;
  }

  #keepsAlive(): boolean {
    let count = this.#due.refCount;
    for (let index = 0; index < this.#lanes.length; index++) {
      count += (this.#lanes[index] as Lane).queue.refCount;
    }
    return count > 0;
  }

  #laneOf(precision: Precision): Lane {
    for (let index = 0; index < this.#lanes.length; index++) {
      if (this.#lanes[index]?.precision === precision) return this.#lanes[index] as Lane;
    }
    const pacer = precision === 'eco' ? undefined : new Pacer(this.#host, precision);
    const lane = { precision, queue: new WaitQueue(), pacer };
    this.#lanes.push(lane);
    return lane;
  }
}
