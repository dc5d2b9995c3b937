import type { Precision } from '../clock/clock.ts';
import type { Wait, WaitOwner } from '../clock/wait.ts';
import { WaitQueue } from '../clock/wait-queue.ts';
import type { WakeHost } from '../host/host.ts';
import { greater } from '../time/bigint-maths.ts';
import { spanNs, toBigInt } from '../time/to-number.ts';
import { Contention } from './contention.ts';
import { Pacer } from './precision.ts';
import { ThreadAlarm } from './thread-alarm.ts';

/** A pass may run this long before it lets I/O in, */
const SHORTEST_PASS_MS = 0.2;
/** or this many times as long as I/O has just taken, so that busy I/O cannot starve the waits. */
const PASS_TO_IO_RATIO = 4;
/** How long to leave a clock that does not move. */
const FROZEN_CLOCK_RETRY_TICKS = 1_000_000n;

/** With no budget to meet each of them, a crowd of deadlines this close shares one wake-up. */
const CROWD_WINDOW_TICKS = 1_000_000n;
const SMALLEST_CROWD = 3;
/** About what a wake-up costs. Charging it keeps a crowd from being met one deadline at a time. */
const CROWD_WAKE_COST_NS = 60_000;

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
  #plannedAtTicks: bigint = 0n;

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
      const wakeTicks = this.#wakeTicksFor(wait, lane);
      const { ringAtTicks } = this.#alarm;
      if (ringAtTicks === undefined || wakeTicks < ringAtTicks) {
        this.#setAlarm(lane, wakeTicks, this.#host.now().ticks);
      }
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
    const wait = this.#earliest();
    let frozen = ticks === this.#plannedAtTicks;
    this.#awake = true;
    if (wait !== undefined && byAlarm) this.#learnFromAlarm(wait, ticks);
    if (wait !== undefined && wait.ticks <= ticks) {
      frozen = false;
      this.#run(wait);
    } else if (wait !== undefined && !(frozen && byAlarm)) {
      const pacer = this.#pacerThatCanHold(ticks);
      pacer?.spend(spanNs(ticks, wait.ticks), ticks);
      if (pacer !== undefined) frozen = !this.#holdAndRun(wait, pacer);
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
  #holdAndRun(wait: Wait, pacer: Pacer): boolean {
    const { callback, ticks } = wait;
    let lateNs = 0;
    wait.queue?.remove(wait);
    try {
      // Code runs slowly after a sleep, so all that can comes before the hold, the context too.
      wait.context.run(() => {
        lateNs = pacer.holdUntil(ticks);
        if (lateNs >= 0) callback();
      });
    } catch (error) {
      this.#host.reportError(error);
    }
    if (lateNs >= 0) this.#contention.observe(lateNs);
    else this.#laneOf(wait.precision).queue.add(wait);
    return lateNs >= 0;
  }

  #learnFromAlarm(first: Wait, nowTicks: bigint): void {
    const pacer = this.#alarmLane?.pacer;
    const { ringAtTicks = nowTicks, setAtTicks } = this.#alarm;
    // An alarm that was set for the past, or rang early, says nothing.
    if (pacer === undefined || ringAtTicks <= setAtTicks || nowTicks < ringAtTicks) return;
    if (!this.#contention.busy) pacer.lead.observe(spanNs(ringAtTicks, nowTicks));
    // Before the deadline, the hold will tell how late the callback was.
    if (nowTicks < first.ticks) return;
    const lateNs = spanNs(greater(first.ticks, ringAtTicks), nowTicks);
    this.#contention.observe(lateNs - this.#alarm.stepNs);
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
      const ioMs = spanNs(this.#plannedAtTicks, ticks) / 1e6;
      const endMs = nowMs() + Math.max(SHORTEST_PASS_MS, ioMs * PASS_TO_IO_RATIO);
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
    const nowTicks = this.#host.now().ticks;
    let soonest: Lane | undefined;
    let wakeTicks = 0n;
    for (let index = 0; index < this.#lanes.length; index++) {
      const lane = this.#lanes[index] as Lane;
      const laneTicks = this.#planLane(lane, nowTicks);
      if (laneTicks === undefined || (soonest !== undefined && laneTicks >= wakeTicks)) continue;
      soonest = lane;
      wakeTicks = laneTicks;
    }
    if (frozen) wakeTicks = greater(wakeTicks, nowTicks + FROZEN_CLOCK_RETRY_TICKS);
    const keepsAlive = this.#keepsAlive();
    const timeToWake = soonest !== undefined && wakeTicks <= nowTicks;
    // A turn keeps the process alive, so waits that are all unref'd get only one for each alarm.
    if (this.#due.size > 0 || (timeToWake && (keepsAlive || afterAlarm))) {
      this.#plannedAtTicks = nowTicks;
      this.#host.nextTurn(this.#runPass);
      return;
    }
    this.#awake = false;
    if (soonest === undefined) this.#alarm.release();
    else this.#setAlarm(soonest, wakeTicks, nowTicks);
    this.#alarm.keepAlive(keepsAlive);
  }

  /** When to wake for a lane: for its first wait, or for the last of a crowd. */
  #planLane(lane: Lane, nowTicks: bigint): bigint | undefined {
    const { queue, pacer } = lane;
    const { first } = queue;
    if (first === undefined) return undefined;
    const wakeTicks = this.#wakeTicksFor(first, lane);
    // A crowd is counted only when it is about to run, so that one far ahead costs nothing.
    if (queue.size < SMALLEST_CROWD || first.ticks > nowTicks + CROWD_WINDOW_TICKS)
      return wakeTicks;
    const crowd = queue.surveyUpTo(first.ticks + CROWD_WINDOW_TICKS);
    if (crowd.count < SMALLEST_CROWD) return wakeTicks;
    pacer?.spend(CROWD_WAKE_COST_NS, nowTicks);
    const hasWholeMargin = spanNs(wakeTicks, first.ticks) === pacer?.lead.ns;
    return hasWholeMargin ? wakeTicks : crowd.latestTicks;
  }

  #wakeTicksFor({ ticks }: Wait, { pacer }: Lane): bigint {
    if (pacer === undefined || this.#contention.busy) return ticks;
    return ticks - toBigInt(pacer.leadNsFor(ticks));
  }

  #setAlarm(lane: Lane, wakeTicks: bigint, nowTicks: bigint): void {
    this.#alarmLane = lane;
    this.#plannedAtTicks = nowTicks;
    this.#alarm.set(wakeTicks, nowTicks, lane.pacer !== undefined);
  }

  /** Finds a level with enough budget to wait out its next deadline, and so any earlier one. */
  #pacerThatCanHold(nowTicks: bigint): Pacer | undefined {
    if (this.#contention.busy) return undefined;
    for (let index = 0; index < this.#lanes.length; index++) {
      const { queue, pacer } = this.#lanes[index] as Lane;
      const { first } = queue;
      if (first && pacer?.canHold(spanNs(nowTicks, first.ticks), nowTicks)) return pacer;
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
