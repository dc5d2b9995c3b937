import { expect } from 'vitest';

/** Checks what programs/game.mjs printed: on that back end, never early, and without drift. */
export function expectPlayed(report, backEnd) {
  expect(report).toMatchObject(backEnd);
  expect(report.sleptMs).toBeGreaterThanOrEqual(20);
  expect(report.beats).toHaveLength(12);
  for (const { index, dueNs, lateMs } of report.beats) {
    expect(dueNs).toBe(Math.ceil((index * 1e9) / 60));
    expect(lateMs).toBeGreaterThanOrEqual(0);
  }
}

export function onFallback(reason) {
  return { native: false, source: 'hrtime', reason: expect.stringMatching(reason) };
}

export function onAddonIn(folder) {
  return { native: true, waker: 'timerfd', addonPath: expect.stringContaining(folder) };
}
