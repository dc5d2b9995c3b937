import { type Clock, checkClock } from './clock.ts';

let defaultClock: Clock;
let defaultNowMs: () => number;

/** The platform hands its clock down, so that nothing below it depends on Node or on a page. */
export function provideDefaultClock(clock: Clock, nowMs: () => number): void {
  defaultClock = clock;
  defaultNowMs = nowMs;
}

/** Checks a `clock` option. */
export function clockOrDefault(clock: Clock | undefined): Clock {
  return clock === undefined ? defaultClock : checkClock(clock, 'clock');
}

/** The cheapest way to read a clock in milliseconds. The default clock's allocates nothing. */
export function millisecondsOf(clock: Clock): () => number {
  return clock === defaultClock ? defaultNowMs : (): number => clock.now().toMilliseconds();
}
