import type { Precision } from '../../clock/clock.ts';
import type { GameTime } from '../../time/game-time.ts';

/** A one-shot timer that may fire early or late. It starts disarmed and unref'd. */
export interface Alarm {
  readonly api: string;
  /** Replaces any earlier setting. */
  arm(delayMs: number, precision: Precision): void;
  disarm(): void;
  keepAlive(alive: boolean): void;
}

/** All that waiting needs from the world, so that tests can stand in for it. */
export interface WakeHost {
  readonly now: () => GameTime;
  readonly nowMs: () => number;
  /** Called once, at the first wait. */
  readonly createAlarm: (onAlarm: () => void) => Alarm;
  readonly nextTurn: (callback: () => void) => void;
  /** Blocks the thread without using the CPU, where that is possible. It may return early. */
  readonly block?: ((delayMs: number) => void) | undefined;
  /** Spins without allocating, where that is possible. */
  readonly spin?: ((delayMs: number) => void) | undefined;
  /** Captures the asynchronous context of a call to `wakeAt`. */
  readonly captureContext: () => CallContext;
}

export interface CallContext {
  /** What the callback throws is reported as an uncaught error, and does not come out here. */
  run(callback: () => void): void;
}
