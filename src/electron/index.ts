export { exposeClock } from './expose-clock.ts';
export { type ClockService, type ServeClockOptions, serveClock } from './serve-clock.ts';
