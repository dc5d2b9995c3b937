import type { Clock, Wakeup } from '../clock/clock.ts';
import type { ClockFeatures } from '../clock/features.ts';
import { GameTime } from '../time/game-time.ts';
import { type Follower, TICK_MS, type Timescale } from './follower.ts';
import type { Slew } from './slew.ts';

/** One of a remote clock's three readings: a clock that shows whatever `slew` it is given. */
export class SteeredClock {
  readonly clock: Clock;
  slew: Slew | undefined;
  readonly #follower: Follower;
  readonly #remote: Timescale;

  constructor(follower: Follower, remote: Timescale, features: ClockFeatures) {
    this.#follower = follower;
    this.#remote = remote;
    const now = (): GameTime => remote.timeAt(this.whenReady().at(follower.nowMs()));
    const carrierTimeOf = (ticks: bigint): GameTime => this.#carrierTimeOf(ticks);
    this.clock = { now, wakeAt: (...wait): Wakeup => wakeAt(...wait) };
    const wakeAt = follower.serveWaits({ now, carrierTimeOf }, this.clock, features);
  }

  whenReady(): Slew {
    if (this.slew !== undefined) return this.slew;
    throw new Error('this clock has not heard from its source yet: await its ready promise first');
  }

  #carrierTimeOf(ticks: bigint): GameTime {
    const { slew } = this;
    if (slew === undefined) return GameTime.MAX_VALUE;
    const { local } = this.#follower;
    const localMs = slew.localMsOf(this.#remote.msOf(ticks));
    const time = local.timeAt(localMs);
    // Rounding must not leave it a tick short, where it would be woken again and again.
    const reached = this.#remote.timeAt(slew.at(local.msOf(time.ticks))).ticks >= ticks;
    return reached ? time : local.timeAt(localMs + TICK_MS + Math.abs(localMs) * 1e-15);
  }
}
