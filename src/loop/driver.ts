import type { Clock } from '../clock/clock.ts';
import type { Cadence } from '../time/cadence.ts';
import type { FrameScreen } from './screen.ts';
import type { Settings } from './settings.ts';

/** What a driver needs of its loop. */
export interface DrivenLoop {
  readonly clock: Clock;
  /** The game time until the next step, if steps are of this length. */
  untilStep(step: Cadence): bigint;
  /** Runs a frame, at the time given or at a reading of the clock. */
  runFrame(atTicks?: bigint): void;
  /** Asks for the next wake-up again, or stops the loop if that fails. */
  plan(): void;
}

/** Decides when frames run. It serves one screen, or none, until it is cancelled. */
export interface Driver {
  readonly screen: FrameScreen | null;
  /**
   * Leaves one wake-up pending. It is called after each frame, and when a setting changes between
   * frames. `frameTicks` is when the latest frame began, on the clock.
   */
  plan(settings: Settings, frameTicks: bigint): void;
  cancel(): void;
}
