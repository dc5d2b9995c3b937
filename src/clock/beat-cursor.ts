import type { Cadence } from '../time/cadence.ts';

/** 1 MHz: more than any callback can follow, and a count of 285 years of beats fits a number. */
export const SHORTEST_BEAT_TICKS: bigint = 1000n;

/**
 * A place on the beats of a cadence. It finds the same ticks as `Cadence.timeOf`, and moves on by
 * one beat without a division, which is the dearest thing a frame could do.
 */
export class BeatCursor {
  readonly cadence: Cadence;
  /** The latest beat, rounded up to a tick. */
  ticks: bigint;
  /** By how much it was rounded up, in `1 / cadence.beats` of a tick. */
  rounding: bigint;
  nextTicks: bigint = 0n;
  /** `nextTicks - ticks` */
  lengthNs: number = 0;
  #nextRounding: bigint = 0n;
  readonly #wholeTicks: bigint;
  readonly #wholeNs: number;
  readonly #part: bigint;

  constructor(cadence: Cadence, ticks: bigint, rounding: bigint = 0n) {
    this.cadence = cadence;
    this.ticks = ticks;
    this.rounding = rounding;
    this.#wholeTicks = cadence.ticks / cadence.beats;
    this.#wholeNs = Number(this.#wholeTicks);
    this.#part = cadence.ticks % cadence.beats;
    this.#lookAhead();
  }

  follows(cadence: Cadence): boolean {
    const own = this.cadence;
    return own === cadence || (own.ticks === cadence.ticks && own.beats === cadence.beats);
  }

  /** When the beat falls that is `count` after the latest. */
  timeAhead(count: bigint): bigint {
    const { ticks, beats } = this.cadence;
    return this.ticks + (count * ticks - this.rounding + beats - 1n) / beats;
  }

  /** The beats after the latest that are due by `ticks`. */
  countUntil(ticks: bigint): bigint {
    if (ticks < this.nextTicks) return 0n;
    return ((ticks - this.ticks) * this.cadence.beats + this.rounding) / this.cadence.ticks;
  }

  advance(): void {
    this.ticks = this.nextTicks;
    this.rounding = this.#nextRounding;
    this.#lookAhead();
  }

  skip(count: bigint): void {
    const ticks = this.timeAhead(count);
    this.rounding += (ticks - this.ticks) * this.cadence.beats - count * this.cadence.ticks;
    this.ticks = ticks;
    this.#lookAhead();
  }

  /** Moves to the last beat that is due by `ticks`, and returns how many that passed. */
  passTo(ticks: bigint): number {
    if (ticks < this.nextTicks) return 0;
    this.advance();
    if (ticks < this.nextTicks) return 1;
    const more = this.countUntil(ticks);
    this.skip(more);
    return Number(more) + 1;
  }

  #lookAhead(): void {
    this.nextTicks = this.ticks + this.#wholeTicks;
    this.lengthNs = this.#wholeNs;
    this.#nextRounding = this.rounding - this.#part;
    if (this.#nextRounding >= 0n) return;
    this.nextTicks++;
    this.lengthNs++;
    this.#nextRounding += this.cadence.beats;
  }
}
