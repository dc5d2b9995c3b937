import type { Alarm, WakeHost } from '../host/host.ts';
import { spanNs } from '../time/to-number.ts';
import type { Contention } from './contention.ts';

/** An alarm keeps its own time, which may drift from the clock's or stop during a suspend. */
const LONGEST_ARM_NS = 5e9;
/**
 * An alarm that is not needed stays open this long, since opening one costs five times as much as
 * setting a wait. Jest looks for open handles 30 ms after the last test.
 */
const LINGER_MS = 10;

/**
 * On a busy core, Linux makes a thread pay for the CPU it has used by waiting at its next wake-up.
 * A few empty wake-ups straight after the callbacks take that wait while nothing is due. Beside one
 * busy process a core, they cut the late intervals from about 30% to under 10%.
 */
const EMPTY_WAKEUPS = 3;
const EMPTY_WAKEUP_DELAY_NS = 100_000;
/** That wait lasts up to a tick of the kernel, so a nearer deadline leaves no room for it. */
const ROOM_FOR_EMPTY_WAKEUPS_NS = 4_000_000;

/** The scheduler's one OS timer. It is opened when it is needed, and closes by itself. */
export class ThreadAlarm {
  /** Of the latest timer; null before the first. */
  api: string | null = null;
  /** When it is to ring; undefined once it is released. */
  ringAtTicks: bigint | undefined;
  /** When the timer was last set. */
  setAtTicks: bigint = 0n;
  readonly #host: WakeHost;
  readonly #contention: Contention;
  readonly #onRing: () => void;
  #timer: Alarm | undefined;
  #emptyWakeupsLeft: number = 0;
  #cpuWhenSetNs: number = 0;

  constructor(host: WakeHost, contention: Contention, onRing: () => void) {
    this.#host = host;
    this.#contention = contention;
    this.#onRing = onRing;
  }

  /** How late it may ring on an idle machine. */
  get stepNs(): number {
    return (this.#timer?.stepMs ?? 0) * 1e6;
  }

  /** It may ring early. `precise` allows it empty wake-ups on busy cores. */
  set(ringAtTicks: bigint, nowTicks: bigint, precise: boolean): void {
    this.#timer ??= this.#host.createAlarm(this.#onTimer);
    this.api = this.#timer.api;
    this.ringAtTicks = ringAtTicks;
    const useful = precise && this.#contention.busy && this.stepNs < EMPTY_WAKEUP_DELAY_NS;
    this.#emptyWakeupsLeft = useful ? EMPTY_WAKEUPS : 0;
    this.#arm(ringAtTicks, nowTicks);
  }

  keepAlive(alive: boolean): void {
    this.#timer?.keepAlive(alive);
  }

  /** Nothing waits any more. */
  release(): void {
    this.ringAtTicks = undefined;
    this.#timer?.keepAlive(false);
    this.#timer?.arm(LINGER_MS);
  }

  #arm(ringAtTicks: bigint, nowTicks: bigint): void {
    let delayNs = spanNs(nowTicks, ringAtTicks);
    if (delayNs < ROOM_FOR_EMPTY_WAKEUPS_NS || delayNs > LONGEST_ARM_NS) {
      delayNs = Math.min(Math.max(delayNs, 0), LONGEST_ARM_NS);
      this.#emptyWakeupsLeft = 0;
    } else if (this.#emptyWakeupsLeft > 0) {
      delayNs = EMPTY_WAKEUP_DELAY_NS;
      this.#cpuWhenSetNs = this.#host.threadCpuNs?.() ?? 0;
    }
    this.setAtTicks = nowTicks;
    this.#timer?.arm(delayNs / 1e6);
  }

  readonly #onTimer = (): void => {
    if (this.ringAtTicks === undefined) {
      this.#timer?.close();
      this.#timer = undefined;
    } else if (this.#emptyWakeupsLeft > 0) {
      this.#onEmptyWakeup(this.ringAtTicks);
    } else {
      this.#onRing();
    }
  };

  #onEmptyWakeup(ringAtTicks: bigint): void {
    const { ticks } = this.#host.now();
    // Promise jobs and I/O handlers delay it too, but their time is the thread's own.
    const ranNs = (this.#host.threadCpuNs?.() ?? 0) - this.#cpuWhenSetNs;
    const queuedNs = spanNs(this.setAtTicks, ticks) - EMPTY_WAKEUP_DELAY_NS - ranNs;
    if (this.#contention.observeEmptyWakeup(queuedNs)) this.#emptyWakeupsLeft = 0;
    else this.#emptyWakeupsLeft--;
    this.#arm(ringAtTicks, ticks);
  }
}
