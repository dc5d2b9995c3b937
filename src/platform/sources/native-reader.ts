import { type GameTime, UNCHECKED, UncheckedTime } from '../../time/game-time.ts';
import type { AddonSource } from '../addon.ts';
import type { Reader } from './reader.ts';

export function nativeReader({ frequency, slot, read, raw, degraded, close }: AddonSource): Reader {
  const milliseconds = new Float64Array(slot, 0, 1);
  const ticks = new BigInt64Array(slot, 8, 1);
  const offset = new BigInt64Array(slot, 16, 1);
  return {
    frequency,
    now(): GameTime {
      read();
      return new UncheckedTime(ticks[0] as bigint, UNCHECKED);
    },
    nowMs(): number {
      read();
      return milliseconds[0] as number;
    },
    raw,
    shift(by: bigint): void {
      offset[0] = (offset[0] as bigint) + by;
    },
    degraded,
    close,
  };
}
