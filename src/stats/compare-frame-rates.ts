import { checkNumber } from '../check/arguments.ts';

/** A change of frame rate, as what it did to the frame time. */
export interface FrameRateChange {
  /** Milliseconds saved in each frame; negative if frames got longer. */
  readonly savedMs: number;
  /** The change of the frame time; negative if frames got shorter. */
  readonly timeChangePercent: number;
}

/** Compares in frame time, because FPS cannot be subtracted: 20 to 21 saves as much as 110 to 149. */
export function compareFrameRates(beforeFps: number, afterFps: number): FrameRateChange {
  const beforeMs = 1000 / checkNumber(beforeFps, 'beforeFps', 1e-9, 1e9);
  const afterMs = 1000 / checkNumber(afterFps, 'afterFps', 1e-9, 1e9);
  return { savedMs: beforeMs - afterMs, timeChangePercent: (afterMs / beforeMs - 1) * 100 };
}
