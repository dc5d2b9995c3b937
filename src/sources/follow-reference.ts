import type { Reader } from '../host/reader.ts';
import type { GameTime } from '../time/game-time.ts';
import { toNumber } from '../time/to-number.ts';
import { align } from './readers.ts';

/** Shorter than any suspend, and longer than the step of the coarsest clock. */
const SHORTEST_SUSPEND_MS = 50;

/**
 * Keeps a reader with a reference that counts a suspend differently: on macOS, Chromium's
 * `performance.now()` stops and ours does not. A suspend shows as a gap between two readings, so
 * the reference is read only after one, and the leap is taken out before anyone has seen it.
 */
export function followReference(reader: Reader, referenceMs: () => number): Reader {
  let latestMs = reader.nowMs();

  function nowMs(): number {
    let timeMs = reader.nowMs();
    if (
      timeMs - latestMs > SHORTEST_SUSPEND_MS &&
      Math.abs(timeMs - referenceMs()) > SHORTEST_SUSPEND_MS
    ) {
      align(reader, referenceMs);
      // The reference is coarse, and may be a little behind the latest reading.
      const behindMs = latestMs - reader.nowMs();
      if (behindMs > 0) reader.shift(BigInt(Math.ceil(behindMs * 1e6)));
      timeMs = reader.nowMs();
    }
    latestMs = timeMs;
    return timeMs;
  }

  function now(): GameTime {
    const time = reader.now();
    const timeMs = toNumber(time.ticks) / 1e6;
    if (timeMs - latestMs > SHORTEST_SUSPEND_MS) {
      nowMs();
      return now();
    }
    latestMs = timeMs;
    return time;
  }

  return { ...reader, now, nowMs };
}
