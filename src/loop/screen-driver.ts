import { BeatCursor } from '../clock/beat-cursor.ts';
import { clockOrDefault } from '../clock/features.ts';
import { ms } from '../time/game-time.ts';
import type { DrivenLoop, Driver } from './driver.ts';
import type { RefreshMeter } from './refresh-meter.ts';
import { callable, type FrameScreen } from './screen.ts';
import type { Settings } from './settings.ts';

/**
 * A beat within this share of a refresh of the midpoint between two goes the way the last one
 * went. Otherwise jitter would decide, and frames would come unevenly.
 */
const TIE = 0.05;

/** Hears every refresh of a screen, and picks those that get a frame. */
export class ScreenDriver implements Driver {
  readonly screen: FrameScreen;
  readonly #host: FrameScreen;
  readonly #loop: DrivenLoop;
  readonly #meter: RefreshMeter;
  #pending: boolean = false;
  #requesting: boolean = false;
  #handle: unknown;
  #vsyncCount: number = 0;
  #beats: BeatCursor | undefined;
  /** The latest refresh or, until there is one, the latest frame. */
  #refreshTicks: bigint = 0n;
  #heard: boolean = false;
  #busyNs: number = 0;
  #refreshesSinceFrame: number = 0;
  #wasLate: boolean = false;

  constructor(loop: DrivenLoop, screen: FrameScreen, meter: RefreshMeter) {
    this.screen = screen;
    this.#host = callable(screen);
    this.#loop = loop;
    this.#meter = meter;
  }

  plan({ pace, choices }: Settings, frameTicks: bigint): void {
    if (!this.#heard) this.#refreshTicks = frameTicks;
    this.#vsyncCount = choices.vsyncCount;
    if (pace === undefined) this.#beats = undefined;
    else if (!this.#beats?.follows(pace)) this.#beats = new BeatCursor(pace, this.#refreshTicks);
    if (this.#pending) return;
    this.#requesting = true;
    this.#handle = this.#host.request(this.#onRefresh);
    this.#requesting = false;
    this.#pending = true;
  }

  cancel(): void {
    if (!this.#pending) return;
    this.#pending = false;
    this.#host.cancel(this.#handle);
  }

  readonly #onRefresh = (timestampMs?: number): void => {
    if (this.#requesting) {
      throw new TypeError('screen.request must call back later, not before it returns');
    }
    if (!this.#pending) return;
    this.#pending = false;
    const { clock } = this.#loop;
    // Only the default clock shares the zero and the pace of a page's timestamps.
    const stamped = Number.isFinite(timestampMs) && clock === clockOrDefault(undefined);
    const now = clock.now();
    const { ticks } = stamped ? ms(timestampMs as number) : now;
    const intervalNs = Number(ticks - this.#refreshTicks);
    if (this.#heard) this.#meter.add(intervalNs, this.#busyNs);
    this.#heard = true;
    this.#refreshTicks = ticks;
    if (this.#takes(ticks, intervalNs)) this.#loop.runFrame(ticks);
    else this.#loop.plan();
    this.#busyNs = Number(clock.now().ticks - now.ticks);
  };

  #takes(ticks: bigint, intervalNs: number): boolean {
    const refreshNs = this.#meter.periodNs || Math.max(intervalNs, 1);
    const beats = this.#beats;
    if (beats === undefined) {
      // Counted by time, since a slow frame hides the refreshes that it spans.
      this.#refreshesSinceFrame += Math.max(Math.round(intervalNs / refreshNs), 1);
      if (this.#refreshesSinceFrame < this.#vsyncCount) return false;
      this.#refreshesSinceFrame = 0;
      return true;
    }
    const lateNs = Number(ticks - beats.nextTicks);
    const due = -lateNs <= refreshNs * (this.#wasLate ? 0.5 - TIE : 0.5 + TIE);
    if (due) {
      this.#wasLate = lateNs > 0;
      beats.advance();
    }
    // After a stall, on a slower screen or when time went back, beats count from this refresh.
    if (beats.nextTicks <= ticks || intervalNs < 0) {
      this.#beats = new BeatCursor(beats.cadence, ticks);
    }
    return due;
  }
}
