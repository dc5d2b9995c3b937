import { lowestTerms } from './fraction.ts';

/**
 * `beats` beats in every `ticks` ticks: a period or a rate, unchecked and in plain ticks. Each beat
 * is computed from its number, so nothing adds up a rounded period.
 */
export class Cadence {
  readonly ticks: bigint;
  readonly beats: bigint;
  /** The period, for display and for `dt`. */
  readonly seconds: number;
  /** The period is `wholeTicks + part / beats` ticks. */
  readonly wholeTicks: bigint;
  readonly part: bigint;

  constructor(ticks: bigint, beats: bigint) {
    const { numerator, denominator } = lowestTerms(ticks, beats);
    this.ticks = numerator;
    this.beats = denominator;
    this.seconds = Number(numerator) / Number(denominator * 1_000_000_000n);
    this.wholeTicks = numerator / denominator;
    this.part = numerator % denominator;
  }

  /** The first tick at or after beat `index`, which is not negative. */
  timeOf(index: bigint): bigint {
    return (index * this.ticks + this.beats - 1n) / this.beats;
  }

  /** The beats due within `elapsed` ticks of the start. */
  countAt(elapsed: bigint): bigint {
    return elapsed > 0n ? (elapsed * this.beats) / this.ticks : 0n;
  }
}
