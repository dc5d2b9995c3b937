import type { GameTime } from '../../time/game-time.ts';

/** An opened source. The members are plain functions, so that they can be called on their own. */
export interface Reader {
  /** Counts of `raw` per second. */
  readonly frequency: number;
  readonly now: () => GameTime;
  readonly nowMs: () => number;
  readonly raw: () => bigint;
  /** Moves the zero: later readings are greater by `ticks`. */
  readonly shift: (ticks: bigint) => void;
  /** The source has given up on the CPU counter. */
  readonly degraded?: () => boolean;
  readonly close?: () => void;
}

/** The first few calls run cold; one of the rest is nearly sure not to be interrupted. */
const ALIGNMENT_ATTEMPTS = 8;

/** Makes the reader show what the reference shows, as of now. */
export function align(reader: Reader, referenceMs: () => number): void {
  let narrowestMs = Number.POSITIVE_INFINITY;
  let offsetMs = 0;
  for (let attempt = 0; attempt < ALIGNMENT_ATTEMPTS; attempt++) {
    const before = reader.nowMs();
    const reference = referenceMs();
    const after = reader.nowMs();
    if (Math.abs(after - before) < narrowestMs) {
      narrowestMs = Math.abs(after - before);
      offsetMs = reference - (before + after) / 2;
    }
  }
  reader.shift(BigInt(Math.round(offsetMs * 1e6)));
}
