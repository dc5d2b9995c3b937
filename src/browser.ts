export { now, nowMs, systemClock } from './platform/page.ts';
export * from './portable.ts';
