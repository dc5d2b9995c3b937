import type { CallContext } from '../host/host.ts';
import type { RealTime } from './real-time.ts';
import type { FrameScreen } from './screen.ts';
import type { Settings } from './settings.ts';
import type { Timeline } from './timeline.ts';

/** Says when the next frame is due. It serves one screen, or none, until it is cancelled. */
export interface Driver {
  readonly screen: FrameScreen | null;
  /** Leaves a wake-up pending. It is called after each frame, and after any change between two. */
  plan(settings: Settings, timeline: Timeline, hasEffects: boolean): void;
  cancel(): void;
  /** How long after its planned time a frame began; NaN if it had none. */
  lateNs(startTicks: bigint): number;
}

/** What a driver is given by its loop. */
export interface DriverHooks {
  readonly realTime: RealTime;
  /** What it has to call `onDue` in. */
  readonly context: CallContext;
  /** A frame is due. A screen may give its timestamp. */
  readonly onDue: (stampTicks?: bigint) => void;
  /** Its plan no longer holds. */
  readonly onOutdated: () => void;
  readonly onError: (error: unknown) => void;
}
