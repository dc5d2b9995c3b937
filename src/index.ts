export { now, nowMs, systemClock } from './platform/node.ts';
export * from './portable.ts';
export { sleepSync } from './wake/sleep-sync.ts';
