import { checkFunction, checkOptions } from '../check/arguments.ts';
import { reasonOf } from '../check/describe.ts';
import type { Clock, WakeOptions, Wakeup } from '../clock/clock.ts';
import { declareFeatures, featuresOf } from '../clock/features.ts';
import { quantile } from '../stats/sample.ts';
import { type GameTime, ticksOf, ticksWithin } from '../time/game-time.ts';
import { watchAbort } from '../wait/abort.ts';
import { roundTripMs, sorted } from './band-fit.ts';
import { Follower, type FollowerOptions, Timescale } from './follower.ts';
import { isPong, type Ping } from './messages.ts';
import { OffsetEstimator } from './offset-estimator.ts';
import { Pinger } from './pinger.ts';
import { type Line, lineAt, Slew } from './slew.ts';
import { SourceHealth } from './source-health.ts';
import { SteeredClock } from './steered-clock.ts';

/** Options of `RemoteClock`. */
export interface RemoteClockOptions extends FollowerOptions {
  /** Sends a ping to the side that calls `answerPing`. If it throws or rejects, the ping is lost. */
  readonly send: (ping: Ping) => unknown;
  /** The mean time between pings, after a burst at the start; 1 s by default, from 10 ms to 1 h. */
  readonly interval?: GameTime | undefined;
  /** Closes the clock, and rejects `ready`, if it is not ready after this long. None by default. */
  readonly timeout?: GameTime | undefined;
}

/** How well a `RemoteClock` knows its source. The numbers are null while it is `'syncing'`. */
export interface RemoteStatus {
  /** `'stale'` once pongs have stopped or keep disagreeing, or it is closed. The clock runs on. */
  readonly state: 'syncing' | 'synced' | 'stale';
  /** Why it is `'syncing'` or `'stale'`, in words for a log. Null while it is `'synced'`. */
  readonly reason: string | null;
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
/** Rounded clocks can show a round trip below zero, but not by more than this. */
const LEAST_ROUND_TRIP_MS = -2;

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
  readonly #health: SourceHealth;
  readonly #remote: Timescale = new Timescale(0n);
  readonly #present: SteeredClock;
  readonly #ahead: SteeredClock;
  readonly #behind: SteeredClock;
  #estimator: OffsetEstimator = new OffsetEstimator();
  #sourceId: string | undefined;
  /** Pings from before a restart or a jump of the source may have been answered before it. */
  #validFromMs: number = -Infinity;
  readonly #restartWatchers: Set<() => void> = new Set();
  readonly #timeout: Wakeup | undefined;
  #resolveReady!: () => void;

  constructor(options: RemoteClockOptions) {
    checkOptions(options, '{ send: (ping) => socket.send(JSON.stringify(ping)) }');
    const { send, interval, timeout } = options;
    checkFunction(send, 'send');
    const intervalMs =
      interval === undefined
        ? DEFAULT_INTERVAL_MS
        : Number(
            ticksWithin(interval, 'interval', SHORTEST_INTERVAL_TICKS, LONGEST_INTERVAL_TICKS),
          ) / 1e6;
    const timeoutTicks = timeout === undefined ? undefined : ticksWithin(timeout, 'timeout', 0n);
    const follower = new Follower(options);
    this.#follower = follower;
    this.#health = new SourceHealth(intervalMs);
    const watchRestart = (watcher: () => void): (() => void) => {
      this.#restartWatchers.add(watcher);
      return () => this.#restartWatchers.delete(watcher);
    };
    this.#present = new SteeredClock(follower, this.#remote, { watchRestart });
    this.#ahead = new SteeredClock(follower, this.#remote, { watchRestart });
    this.#behind = new SteeredClock(follower, this.#remote, { watchRestart });
    this.ahead = this.#ahead.clock;
    this.behind = this.#behind.clock;
    declareFeatures(this, featuresOf(this.#present.clock));
    this.#pinger = new Pinger(follower, send, intervalMs);
    this.ready = new Promise((resolve, reject) => {
      const { closed } = follower;
      this.#resolveReady = resolve;
      if (closed.aborted) reject(closed.reason);
      else watchAbort(closed, () => reject(closed.reason));
    });
    this.ready.catch(() => {});
    if (timeoutTicks === undefined || follower.closed.aborted) return;
    this.#timeout = this.#pinger.after(Number(timeoutTicks) / 1e6, () => {
      const error = new Error(`the clock was not ready after ${timeout}: ${this.status().reason}`);
      follower.close(Object.assign(error, { name: 'TimeoutError' }));
    });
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
    const restarted = this.#sourceId !== undefined && message.clock !== this.#sourceId;
    const shiftMs = message.clock === this.#sourceId ? 0 : this.#startOver(message.clock, ticks);
    const answeredMs = this.#remote.msOf(ticks);
    if (this.#cameLate(sentMs, answeredMs - heldMs, answeredMs, receivedMs)) this.#pinger.confirm();
    const verdict = this.#estimator.add({
      sentMs,
      receivedMs,
      upperMs: answeredMs - heldMs - sentMs,
      lowerMs: answeredMs - receivedMs,
    });
    this.#health.heard(receivedMs, restarted ? 'source' : verdict === 'used' ? undefined : 'time');
    if (restarted || verdict === 'overruled') this.#validFromMs = sentMs;
    if (restarted || verdict === 'doubted') this.#pinger.hurry();
    const known =
      this.#present.slew !== undefined || this.#estimator.samples.length >= SAMPLES_TO_BE_READY;
    if (known && verdict !== 'doubted') this.#steer(shiftMs, restarted);
    return true;
  }

  /** How well the source is known just now. */
  status(): RemoteStatus {
    const { slew } = this.#present;
    const { closed } = this.#follower;
    const nowMs = this.#follower.nowMs();
    const reason = closed.aborted
      ? `closed: ${reasonOf(closed.reason)}`
      : this.#health.trouble(nowMs, this.#pinger.sendFailure);
    if (slew === undefined) {
      return {
        state: 'syncing',
        reason: reason ?? `fewer than ${SAMPLES_TO_BE_READY} pongs have come`,
        offsetMs: null,
        errorBoundMs: null,
        rttMs: null,
        jitterMs: null,
        driftPpm: null,
        lossShare: null,
      };
    }
    const offsetMs = slew.at(nowMs) - nowMs;
    const latest = this.#estimator.samples.slice(-SAMPLES_IN_STATUS);
    const trips = sorted(latest.map((sample) => Math.max(roundTripMs(sample), 0)));
    const rttMs = quantile(trips, 500);
    return {
      state: reason === null ? 'synced' : 'stale',
      reason,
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
  #startOver(sourceId: string, ticks: bigint): number {
    const shiftMs = this.#remote.msOf(ticks);
    this.#sourceId = sourceId;
    this.#remote.originTicks = ticks;
    this.#estimator = new OffsetEstimator();
    return shiftMs;
  }

  /** The three readings snap together or not at all, so that `onSnap` tells of every jump. */
  #steer(shiftMs: number, restarted: boolean): void {
    const follower = this.#follower;
    const nowMs = follower.nowMs();
    const { localMs, offsetMs, drift } = this.#estimator.band;
    const [upMs, downMs] = this.#estimator.leadsMs();
    const lineWith = (leadMs: number): Line => ({
      localMs,
      sourceMs: localMs + offsetMs + leadMs,
      rate: 1 + drift,
    });
    const gapMs = ({ slew }: SteeredClock, line: Line): number =>
      slew === undefined ? 0 : slew.at(nowMs) - shiftMs - lineAt(line, nowMs);
    const errorMs = gapMs(this.#present, lineWith(0));
    const snaps = Math.abs(errorMs) > follower.snapAboveMs;
    const steer = (clock: SteeredClock, line: Line): void => {
      clock.slew = new Slew(line, nowMs, snaps ? 0 : gapMs(clock, line), follower.maxSlew);
    };
    steer(this.#present, lineWith(0));
    steer(this.#ahead, lineWith(upMs));
    steer(this.#behind, lineWith(-downMs));
    follower.rearm();
    this.#timeout?.cancel();
    this.#resolveReady();
    if (!snaps) return;
    if (restarted) for (const watcher of [...this.#restartWatchers]) watcher();
    follower.reportSnap(-errorMs);
  }
}
