import { type Clock, checkClock } from './clock.ts';

let defaultClock: Clock;

/** The platform hands its clock down, so that nothing below it depends on Node or on a page. */
export function provideDefaultClock(clock: Clock): void {
  defaultClock = clock;
}

/** Checks a `clock` option. */
export function clockOrDefault(clock: Clock | undefined): Clock {
  return clock === undefined ? defaultClock : checkClock(clock, 'clock');
}
