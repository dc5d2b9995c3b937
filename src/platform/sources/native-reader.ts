import { type GameTime, UNCHECKED, UncheckedTime } from '../../time/game-time.ts';
import type { AddonSource } from '../addon.ts';
import type { Reader } from './reader.ts';

export function nativeReader(source: AddonSource): Reader {
  const { frequency, slot, readMs, readTicks, readRaw, degraded, close } = source;
  const milliseconds = new Float64Array(slot, 0, 1);
  const count = new BigInt64Array(slot, 8, 1);
  const offset = new BigInt64Array(slot, 16, 1);
  return {
    frequency,
    now(): GameTime {
      readTicks();
      return new UncheckedTime(count[0] as bigint, UNCHECKED);
    },
    nowMs(): number {
      readMs();
      return milliseconds[0] as number;
    },
    raw(): bigint {
      readRaw();
      return count[0] as bigint;
    },
    shift(ticks: bigint): void {
      offset[0] = (offset[0] as bigint) + ticks;
    },
    degraded,
    close,
  };
}
