import type { GameTime } from '../time/game-time.ts';

/** One fixed step. It never changes, so it can be kept. */
export interface Step {
  /** The number of the step; 1 for the first. Only a seek leaves a gap. */
  readonly index: number;
  /** The game time at its end. */
  readonly time: GameTime;
  /** `fixedStep` in seconds: the same number in every step. */
  readonly dt: number;
}

/** One frame. It never changes, so it can be kept. */
export interface Frame {
  /** The number of the frame; 1 for the first. */
  readonly index: number;
  /** The game time. */
  readonly time: GameTime;
  /** The game time since the last frame; never negative. */
  readonly delta: GameTime;
  /** `delta` in seconds. */
  readonly dt: number;
  /** The time since the last frame, clamped and smoothed, but neither scaled nor paused. */
  readonly unscaledDelta: GameTime;
  /** `unscaledDelta` in seconds. */
  readonly unscaledDt: number;
  /** The way from the latest step to the next, in `[0, 1)`, for interpolation. */
  readonly alpha: number;
  /** The fixed steps that ran in this frame. */
  readonly steps: number;
}

/** How one frame went, in real time. It never changes, so it can be kept. */
export interface FrameEnd {
  /** The number of the frame; 1 for the first. */
  readonly index: number;
  /** The fixed steps that ran in it. */
  readonly steps: number;
  /** The time since the last frame began, unclamped; zero in a first frame. */
  readonly realDelta: GameTime;
  /** The time that its callbacks took. */
  readonly work: GameTime;
  /** How long after its planned time it began. Null if it had none, as in a first frame. */
  readonly late: GameTime | null;
  /** What it added to `loop.droppedSteps`. */
  readonly droppedSteps: number;
}

/** A jump of a loop that follows a clock. */
export interface Seek {
  /** The index of the latest step before the jump. */
  readonly from: number;
  /** The index that the loop goes on from: the next step is `to + 1`. */
  readonly to: number;
}
