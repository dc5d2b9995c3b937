import { checkBoolean, checkOptions, checkSignal } from '../check/arguments.ts';
import { type Clock, checkPrecision, type Precision, type WakeOptions } from '../clock/clock.ts';
import { clockOrDefault } from '../clock/default-clock.ts';

/** Options of `sleep` and `sleepUntil`. */
export interface WaitOptions extends WakeOptions {
  /** The clock whose time counts; `systemClock` by default. */
  readonly clock?: Clock | undefined;
  /** Ends the wait. A promise or an iterator rejects with `signal.reason`; a ticker stops. */
  readonly signal?: AbortSignal | undefined;
  /** False lets the process exit during the wait. */
  readonly ref?: boolean | undefined;
}

/** `WaitOptions`, checked and with the defaults filled in. */
export interface WaitSettings {
  readonly clock: Clock;
  readonly signal: AbortSignal | undefined;
  readonly precision: Precision;
  readonly ref: boolean;
}

export function checkWaitOptions(options: WaitOptions): WaitSettings {
  checkOptions(options, '{ clock, signal }');
  return {
    clock: clockOrDefault(options.clock),
    signal: checkSignal(options.signal),
    precision: checkPrecision(options.precision),
    ref: options.ref === undefined || checkBoolean(options.ref, 'ref'),
  };
}
