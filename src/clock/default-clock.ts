import { type Clock, checkClock, type Precision } from './clock.ts';
import {
  type RecurringWakeup,
  type RecurringWakeupMaker,
  WakeupSeries,
} from './recurring-wakeup.ts';

/** The default clock, and the cheaper ways to use it. */
export interface DefaultClock {
  readonly clock: Clock;
  readonly nowMs: () => number;
  readonly recurringWakeup: RecurringWakeupMaker;
}

let provided: DefaultClock;

/** The platform hands its clock down, so that nothing below it depends on Node or on a page. */
export function provideDefaultClock(defaultClock: DefaultClock): void {
  provided = defaultClock;
}

/** Checks a `clock` option. */
export function clockOrDefault(clock: Clock | undefined): Clock {
  return clock === undefined ? provided.clock : checkClock(clock, 'clock');
}

/** The cheapest way to read a clock in milliseconds. The default clock's allocates nothing. */
export function millisecondsOf(clock: Clock): () => number {
  return clock === provided.clock ? provided.nowMs : (): number => clock.now().toMilliseconds();
}

/** The cheapest way to be woken often. The default clock's allocates nothing. */
export function recurringWakeupOn(
  clock: Clock,
  callback: () => void,
  precision: Precision,
): RecurringWakeup {
  return clock === provided.clock
    ? provided.recurringWakeup(callback, precision)
    : new WakeupSeries(clock, callback, precision);
}
