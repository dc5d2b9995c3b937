import { checkFunction, checkOptions } from '../check/arguments.ts';
import type { Clock, WakeOptions, Wakeup } from '../clock/clock.ts';
import { quantile } from '../stats/sample.ts';
import { GameTime, ticksOf, ticksWithin } from '../time/game-time.ts';
import { watchAbort } from '../wait/abort.ts';
import { roundTripMs, type Sample, sorted } from './band-fit.ts';
import { Follower, type FollowerOptions, TICK_MS, Timescale } from './follower.ts';
import { isPong, type Ping } from './messages.ts';
import { OffsetEstimator } from './offset-estimator.ts';
import { Pinger } from './pinger.ts';
import { type Line, lineAt, Slew } from './slew.ts';

/** Options of `RemoteClock`. */
export interface RemoteClockOptions extends FollowerOptions {
  /** Sends a ping to the side that calls `answerPing`. If it throws or rejects, the ping is lost. */
  readonly send: (ping: Ping) => unknown;
  /** The mean time between pings, after a burst at the start; 1 s by default, from 10 ms to 1 h. */
  readonly interval?: GameTime | undefined;
}

/** How well a `RemoteClock` knows its source. The numbers are null while it is `'syncing'`. */
export interface RemoteStatus {
  /** `'stale'` after five intervals, and at least 2 s, with no pong. The clock runs on. */
  readonly state: 'syncing' | 'synced' | 'stale';
  /** `now()` minus the local time. */
  readonly offsetMs: number | null;
  /** The most that `now()` can be off, however lopsided the path: about half a round trip. */
  readonly errorBoundMs: number | null;
  /** The median of the latest round trips. */
  readonly rttMs: number | null;
  /** Their mean distance from that median. */
  readonly jitterMs: number | null;
  /** How much faster than the local clock the source runs, in parts per million. */
  readonly driftPpm: number | null;
  /** The share of the last 100 pings that got no answer, from 0 to 1. */
  readonly lossShare: number | null;
}

const DEFAULT_INTERVAL_MS = 1000;
const SHORTEST_INTERVAL_TICKS = 10_000_000n;
const LONGEST_INTERVAL_TICKS = 3_600_000_000_000n;
/** Enough that one slow trip does not set the clock. */
const SAMPLES_TO_BE_READY = 5;
const SAMPLES_IN_STATUS = 16;
const STALE_AFTER_INTERVALS = 5;
const LEAST_STALE_MS = 2000;
/** Rounded clocks can show a round trip below zero, but not by more than this. */
const LEAST_ROUND_TRIP_MS = -2;

/** One of a remote clock's three readings, and the waits on it. */
class Hand {
  readonly clock: Clock;
  slew: Slew | undefined;
  readonly #follower: Follower;
  readonly #remote: Timescale;

  constructor(follower: Follower, remote: Timescale) {
    this.#follower = follower;
    this.#remote = remote;
    const now = (): GameTime => remote.timeAt(this.whenReady().at(follower.nowMs()));
    const carrierTimeOf = (ticks: bigint): GameTime => this.#carrierTimeOf(ticks);
    this.clock = { now, wakeAt: follower.serveWaits({ now, carrierTimeOf }) };
    follower.declare(this.clock);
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

/**
 * Follows a clock in another process or thread, by pings over any transport. It corrects itself by
 * running a little faster or slower, and never goes back except in a snap. Disposing closes it.
 */
export class RemoteClock implements Clock, Disposable {
  /** Resolves once the time is known. Rejects on a close or an abort, but never as unhandled. */
  readonly ready: Promise<void>;
  /** What is sent now should arrive before the source shows this time, 99 times in 100. */
  readonly ahead: Clock;
  /** What the source sent by this time should have arrived, 99 times in 100. */
  readonly behind: Clock;
  readonly #follower: Follower;
  readonly #pinger: Pinger;
  readonly #staleAfterMs: number;
  readonly #remote: Timescale = new Timescale(0n);
  readonly #present: Hand;
  readonly #ahead: Hand;
  readonly #behind: Hand;
  #estimator: OffsetEstimator = new OffsetEstimator();
  #sourceId: string | undefined;
  /** Pings from before a restart or a jump of the source may have been answered before it. */
  #validFromMs: number = -Infinity;
  #resolveReady!: () => void;

  constructor(options: RemoteClockOptions) {
    checkOptions(options, '{ send: (ping) => socket.send(JSON.stringify(ping)) }');
    const { send, interval } = options;
    checkFunction(send, 'send');
    const intervalMs =
      interval === undefined
        ? DEFAULT_INTERVAL_MS
        : Number(
            ticksWithin(interval, 'interval', SHORTEST_INTERVAL_TICKS, LONGEST_INTERVAL_TICKS),
          ) / 1e6;
    const follower = new Follower(options);
    this.#follower = follower;
    this.#staleAfterMs = Math.max(STALE_AFTER_INTERVALS * intervalMs, LEAST_STALE_MS);
    this.#present = new Hand(follower, this.#remote);
    this.#ahead = new Hand(follower, this.#remote);
    this.#behind = new Hand(follower, this.#remote);
    this.ahead = this.#ahead.clock;
    this.behind = this.#behind.clock;
    follower.declare(this);
    this.#pinger = new Pinger(follower, send, intervalMs);
    this.ready = new Promise((resolve, reject) => {
      const { closed } = follower;
      this.#resolveReady = resolve;
      if (closed.aborted) reject(closed.reason);
      else watchAbort(closed, () => reject(closed.reason));
    });
    this.ready.catch(() => {});
  }

  /** The source's time. Throws before `ready`. */
  now(): GameTime {
    return this.#remote.timeAt(this.#present.whenReady().at(this.#follower.nowMs()));
  }

  /** See `Clock.wakeAt`. The wait follows each correction, and may be set before `ready`. */
  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    return this.#present.clock.wakeAt(deadline, callback, options);
  }

  /** The source's time at a time of the local clock. Throws before `ready`. */
  fromLocal(time: GameTime): GameTime {
    const localMs = this.#follower.local.msOf(ticksOf(time, 'time'));
    return this.#remote.timeAt(this.#present.whenReady().at(localMs));
  }

  /** The local time at a time of the source. Throws before `ready`. */
  toLocal(time: GameTime): GameTime {
    const sourceMs = this.#remote.msOf(ticksOf(time, 'time'));
    return this.#follower.local.timeAt(this.#present.whenReady().localMsOf(sourceMs));
  }

  /** Takes any message, as soon as it arrives. False unless it is the first pong to a ping of ours. */
  receive(message: unknown): boolean {
    if (this.#follower.closed.aborted || !isPong(message)) return false;
    const receivedMs = this.#follower.nowMs();
    const sentMs = this.#pinger.claim(message.id);
    if (sentMs === undefined) return false;
    const heldMs = message.held / 1e6;
    if (sentMs < this.#validFromMs || receivedMs - sentMs - heldMs < LEAST_ROUND_TRIP_MS)
      return true;

    const ticks = BigInt(message.time);
    const shiftMs =
      message.clock === this.#sourceId ? 0 : this.#restart(message.clock, ticks, sentMs);
    const answeredMs = this.#remote.msOf(ticks);
    if (this.#cameLate(sentMs, answeredMs - heldMs, answeredMs, receivedMs)) this.#pinger.confirm();
    const verdict = this.#estimator.add({
      sentMs,
      receivedMs,
      upperMs: answeredMs - heldMs - sentMs,
      lowerMs: answeredMs - receivedMs,
    });
    if (verdict === 'overruled') this.#validFromMs = sentMs;
    const known = this.#present.slew !== undefined;
    if (verdict === 'doubted') this.#pinger.hurry();
    else if (known || this.#estimator.samples.length >= SAMPLES_TO_BE_READY) this.#steer(shiftMs);
    return true;
  }

  /** How well the source is known just now. */
  status(): RemoteStatus {
    const { slew } = this.#present;
    if (slew === undefined) {
      return {
        state: 'syncing',
        offsetMs: null,
        errorBoundMs: null,
        rttMs: null,
        jitterMs: null,
        driftPpm: null,
        lossShare: null,
      };
    }
    const nowMs = this.#follower.nowMs();
    const offsetMs = slew.at(nowMs) - nowMs;
    const latest = this.#estimator.samples.slice(-SAMPLES_IN_STATUS);
    const trips = sorted(latest.map((sample) => Math.max(roundTripMs(sample), 0)));
    const rttMs = quantile(trips, 500);
    const silentMs = nowMs - (latest.at(-1) as Sample).receivedMs;
    return {
      state: silentMs > this.#staleAfterMs ? 'stale' : 'synced',
      offsetMs: offsetMs - this.#remote.msOf(this.#follower.local.originTicks),
      errorBoundMs: this.#estimator.errorBoundMs(offsetMs, nowMs),
      rttMs,
      jitterMs: trips.reduce((total, trip) => total + Math.abs(trip - rttMs), 0) / trips.length,
      driftPpm: this.#estimator.band.drift * 1e6,
      lossShare: this.#pinger.lossShare(nowMs - 1000 - 2 * rttMs),
    };
  }

  /** Ends the pings, stops its tickers and loops, and cancels its other waits. It can still be read. */
  close(): void {
    this.#follower.close();
  }

  /** Closes it. */
  [Symbol.dispose](): void {
    this.close();
  }

  /** Whether the ping or its pong took longer than `ahead` and `behind` allow for. */
  #cameLate(sentMs: number, arrivedMs: number, answeredMs: number, receivedMs: number): boolean {
    const ahead = this.#ahead.slew?.target;
    const behind = this.#behind.slew?.target;
    if (ahead === undefined || behind === undefined) return false;
    return arrivedMs > lineAt(ahead, sentMs) || answeredMs < lineAt(behind, receivedMs);
  }

  /** Starts over with another source. Returns how far that moved the origin of its timescale. */
  #restart(sourceId: string, ticks: bigint, sentMs: number): number {
    if (this.#sourceId !== undefined) {
      this.#validFromMs = sentMs;
      this.#pinger.hurry();
    }
    const shiftMs = this.#remote.msOf(ticks);
    this.#sourceId = sourceId;
    this.#remote.originTicks = ticks;
    this.#estimator = new OffsetEstimator();
    return shiftMs;
  }

  /** The three hands snap together or not at all, so that `onSnap` tells of every jump. */
  #steer(shiftMs: number): void {
    const follower = this.#follower;
    const nowMs = follower.nowMs();
    const { localMs, offsetMs, drift } = this.#estimator.band;
    const [upMs, downMs] = this.#estimator.leadsMs();
    const lineWith = (leadMs: number): Line => ({
      localMs,
      sourceMs: localMs + offsetMs + leadMs,
      rate: 1 + drift,
    });
    const gapMs = ({ slew }: Hand, line: Line): number =>
      slew === undefined ? 0 : slew.at(nowMs) - shiftMs - lineAt(line, nowMs);
    const errorMs = gapMs(this.#present, lineWith(0));
    const snaps = Math.abs(errorMs) > follower.snapAboveMs;
    const steer = (hand: Hand, line: Line): void => {
      hand.slew = new Slew(line, nowMs, snaps ? 0 : gapMs(hand, line), follower.maxSlew);
    };
    steer(this.#present, lineWith(0));
    steer(this.#ahead, lineWith(upMs));
    steer(this.#behind, lineWith(-downMs));
    follower.rearm();
    this.#resolveReady();
    if (snaps) follower.reportSnap(-errorMs);
  }
}
