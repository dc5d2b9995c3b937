import { type GameTime, UNCHECKED, UncheckedTime } from '../../time/game-time.ts';
import { toNumber } from '../../time/to-number.ts';
import type { Reader } from './reader.ts';

// Taken at import, so that a test runner's fake timers do not move the real clocks.
export const performanceNow: () => number = performance.now.bind(performance);
const dateNow = Date.now;
const hrtime = (globalThis.process as Partial<NodeJS.Process> | undefined)?.hrtime?.bigint;

/** A source that needs no addon. A monotonic one holds still while its counter is behind. */
export function counterReader(raw: () => bigint, frequency: number, monotonic: boolean): Reader {
  const ticksPerCount = BigInt(1e9 / frequency);
  let latest = raw();
  // Readings start near zero, where a float still holds every tick.
  let offset = -latest * ticksPerCount;
  const readTicks = (): bigint => {
    const count = raw();
    if (count > latest || !monotonic) latest = count;
    return (frequency === 1e9 ? latest : latest * ticksPerCount) + offset;
  };
  return {
    frequency,
    now: (): GameTime => new UncheckedTime(readTicks(), UNCHECKED),
    nowMs: (): number => toNumber(readTicks()) / 1e6,
    raw,
    shift(ticks: bigint): void {
      offset += ticks;
    },
  };
}

/** Follows a function that has the default clock's zero already, and never goes back. */
export function millisecondReader(nowMs: () => number): Reader {
  const raw = (): bigint => BigInt(Math.round(nowMs() * 1e6));
  return {
    frequency: 1e9,
    now: (): GameTime => new UncheckedTime(raw(), UNCHECKED),
    nowMs,
    raw,
    shift(): void {},
  };
}

/** Undefined if the source is one of the addon's. */
export function openScriptReader(name: string): Reader | undefined {
  if (name === 'performance') return millisecondReader(performanceNow);
  if (name === 'date') return counterReader(() => BigInt(dateNow()), 1000, false);
  if (name !== 'hrtime') return undefined;
  if (hrtime === undefined) throw new Error('there is no process.hrtime here');
  return counterReader(hrtime, 1e9, true);
}
