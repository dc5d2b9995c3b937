import { type GameLoop, hz } from 'tickwright';

export interface Settings {
  balls: number;
  stepHz: number;
  timeScale: number;
  /** 0 for none, here and below. */
  targetFps: number;
  vsyncCount: number;
  captureHz: number;
  /** The frames to average over, or `VSYNC_SMOOTHING`. */
  smoothing: number;
  frameWorkMs: number;
  stepWorkMs: number;
  spikeMs: number;
  interpolation: boolean;
  paused: boolean;
}

export const VSYNC_SMOOTHING = -1;

export const DEFAULTS: Readonly<Settings> = {
  balls: 50,
  stepHz: 60,
  timeScale: 1,
  targetFps: 0,
  vsyncCount: 0,
  captureHz: 0,
  smoothing: 0,
  frameWorkMs: 0,
  stepWorkMs: 0,
  spikeMs: 0,
  interpolation: true,
  paused: false,
};

/** However the controls are set, the page answers a key within about this long. */
const MOST_STEP_WORK_MS = 500;

export function applySettings(loop: GameLoop, settings: Settings): void {
  const { stepHz, targetFps, captureHz, smoothing, stepWorkMs } = settings;
  loop.fixedStep = hz(stepHz);
  loop.timeScale = settings.timeScale;
  loop.targetFps = targetFps > 0 ? targetFps : null;
  loop.vsyncCount = settings.vsyncCount;
  loop.captureStep = captureHz > 0 ? hz(captureHz) : null;
  loop.maxSteps = Math.ceil(MOST_STEP_WORK_MS / stepWorkMs);
  if (smoothing > 0) loop.smoothing = { average: smoothing };
  else loop.smoothing = smoothing === VSYNC_SMOOTHING ? 'vsync' : 'none';
  if (settings.paused) loop.pause();
  else loop.resume();
}
