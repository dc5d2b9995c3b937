import type { Alarm, WakeHost } from '../host/host.ts';
import type { Contention } from './contention.ts';

/** An alarm keeps its own time, which may drift from the clock's or stop during a suspend. */
const LONGEST_ARM_MS = 5000;
/**
 * An alarm that is not needed stays open this long, since opening one costs five times as much as
 * setting a wait. Jest looks for open handles 30 ms after the last test.
 */
const LINGER_MS = 10;

/**
 * On a busy core, Linux makes a thread pay for the CPU it has used by waiting at its next wake-up.
 * A few empty wake-ups straight after the callbacks take that wait while nothing is due. Beside one
 * busy process a core, they cut the late intervals from about 30% to 1%.
 */
const EMPTY_WAKEUPS = 3;
const EMPTY_WAKEUP_DELAY_MS = 0.1;
/** That wait lasts up to a tick of the kernel, so a nearer deadline leaves no room for it. */
const ROOM_FOR_EMPTY_WAKEUPS_MS = 4;

/** The scheduler's one OS timer. It is opened when it is needed, and closes by itself. */
export class ThreadAlarm {
  /** Of the latest timer; null before the first. */
  api: string | null = null;
  /** When it is to ring; Infinity once it is released. */
  ringAtMs: number = Infinity;
  /** When the timer was last set. */
  setAtMs: number = Number.NaN;
  readonly #host: WakeHost;
  readonly #contention: Contention;
  readonly #onRing: () => void;
  #timer: Alarm | undefined;
  #emptyWakeupsLeft: number = 0;
  #cpuWhenSetMs: number = 0;

  constructor(host: WakeHost, contention: Contention, onRing: () => void) {
    this.#host = host;
    this.#contention = contention;
    this.#onRing = onRing;
  }

  /** How late it may ring on an idle machine. */
  get stepMs(): number {
    return this.#timer?.stepMs ?? 0;
  }

  /** It may ring early. `precise` allows it empty wake-ups on busy cores. */
  set(ringAtMs: number, nowMs: number, precise: boolean): void {
    this.#timer ??= this.#host.createAlarm(this.#onTimer);
    this.api = this.#timer.api;
    this.ringAtMs = ringAtMs;
    const useful = precise && this.#contention.busy && this.stepMs < EMPTY_WAKEUP_DELAY_MS;
    this.#emptyWakeupsLeft = useful ? EMPTY_WAKEUPS : 0;
    this.#arm(this.#timer, nowMs);
  }

  keepAlive(alive: boolean): void {
    this.#timer?.keepAlive(alive);
  }

  /** Nothing waits any more. */
  release(): void {
    this.ringAtMs = Infinity;
    this.#emptyWakeupsLeft = 0;
    this.#timer?.keepAlive(false);
    this.#timer?.arm(LINGER_MS);
  }

  #arm(timer: Alarm, nowMs: number): void {
    let delayMs = this.ringAtMs - nowMs;
    if (delayMs < ROOM_FOR_EMPTY_WAKEUPS_MS || delayMs > LONGEST_ARM_MS) {
      delayMs = Math.min(Math.max(delayMs, 0), LONGEST_ARM_MS);
      this.#emptyWakeupsLeft = 0;
    } else if (this.#emptyWakeupsLeft > 0) {
      delayMs = EMPTY_WAKEUP_DELAY_MS;
      this.#cpuWhenSetMs = this.#host.threadCpuMs?.() ?? 0;
    }
    this.setAtMs = nowMs;
    timer.arm(delayMs);
  }

  readonly #onTimer = (): void => {
    if (this.ringAtMs === Infinity) {
      this.#timer?.close();
      this.#timer = undefined;
    } else if (this.#emptyWakeupsLeft > 0) {
      this.#onEmptyWakeup();
    } else {
      this.#onRing();
    }
  };

  #onEmptyWakeup(): void {
    const nowMs = this.#host.nowMs();
    // Promise jobs and I/O handlers delay it too, but their time is the thread's own.
    const ranMs = (this.#host.threadCpuMs?.() ?? 0) - this.#cpuWhenSetMs;
    const queuedMs = nowMs - this.setAtMs - EMPTY_WAKEUP_DELAY_MS - ranMs;
    if (this.#contention.observeEmptyWakeup(queuedMs)) this.#emptyWakeupsLeft = 0;
    else this.#emptyWakeupsLeft--;
    this.#arm(this.#timer as Alarm, nowMs);
  }
}
