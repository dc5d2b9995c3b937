export { now, nowMs, systemClock } from './platform/node.ts';
export { sleepSync } from './platform/sleep-sync.ts';
export * from './portable.ts';
