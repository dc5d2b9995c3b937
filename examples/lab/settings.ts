import { type FrameScreen, type GameLoop, hz, ms, type Precision } from 'tickwright';

export interface Settings {
  balls: number;
  stepHz: number;
  timeScale: number;
  maxDeltaMs: number;
  maxSteps: number;
  /** 0 for none, here and below. */
  targetFps: number;
  vsyncCount: number;
  captureHz: number;
  frameWorkMs: number;
  stepWorkMs: number;
  spikeMs: number;
  /** A number is the frames to average over. */
  smoothing: 'none' | 'vsync' | number;
  precision: Precision;
  onScreen: boolean;
  interpolation: boolean;
  paused: boolean;
}

export const DEFAULTS: Readonly<Settings> = {
  balls: 50,
  stepHz: 60,
  timeScale: 1,
  maxDeltaMs: 250,
  maxSteps: Number.POSITIVE_INFINITY,
  targetFps: 0,
  vsyncCount: 0,
  captureHz: 0,
  frameWorkMs: 0,
  stepWorkMs: 0,
  spikeMs: 0,
  smoothing: 'none',
  precision: 'balanced',
  onScreen: true,
  interpolation: true,
  paused: false,
};

/** However the controls are set, the page answers a key within about this long. */
const MOST_STEP_WORK_MS = 500;

function affordableSteps({ stepWorkMs }: Settings): number {
  return Math.ceil(MOST_STEP_WORK_MS / stepWorkMs);
}

/** `screen` is the one that the loop began with. */
export function applySettings(
  loop: GameLoop,
  settings: Settings,
  screen: FrameScreen | null,
): void {
  const { targetFps, captureHz, smoothing } = settings;
  loop.fixedStep = hz(settings.stepHz);
  loop.timeScale = settings.timeScale;
  loop.maxDelta = ms(settings.maxDeltaMs);
  loop.maxSteps = Math.min(settings.maxSteps, affordableSteps(settings));
  loop.targetFps = targetFps > 0 ? targetFps : null;
  loop.vsyncCount = settings.vsyncCount;
  loop.captureStep = captureHz > 0 ? hz(captureHz) : null;
  loop.smoothing = typeof smoothing === 'number' ? { average: smoothing } : smoothing;
  loop.precision = settings.precision;
  loop.screen = settings.onScreen ? screen : null;
  if (settings.paused) loop.pause();
  else loop.resume();
}

/** The settings that were changed and have no effect, each with the reason. */
export function overridesOf(settings: Settings): Map<keyof Settings, string> {
  const { onScreen, captureHz, stepHz, timeScale, maxDeltaMs } = settings;
  const capturing = captureHz > 0;
  const rules: readonly [keyof Settings, boolean, string][] = [
    ['targetFps', onScreen && settings.vsyncCount > 0, 'Vsync count overrides Target FPS.'],
    ['vsyncCount', !onScreen, 'Vsync count needs Use screen.'],
    ['smoothing', !onScreen && settings.smoothing === 'vsync', 'Vsync smoothing needs Use screen.'],
    ['precision', onScreen, 'Use screen overrides Precision, which is for waits on the clock.'],
    ['smoothing', capturing, 'Capture step overrides Smoothing.'],
    ['maxDeltaMs', capturing, 'Capture step overrides Max delta.'],
    ['timeScale', settings.paused, 'Pause overrides Time scale.'],
  ];
  const overrides = new Map<keyof Settings, string>();
  for (const [name, holds, reason] of rules) {
    if (holds && settings[name] !== DEFAULTS[name]) overrides.set(name, reason);
  }
  const mostOwed = Math.ceil((capturing ? 1 / captureHz : maxDeltaMs / 1000) * timeScale * stepHz);
  const affordable = affordableSteps(settings);
  if (affordable < Math.min(settings.maxSteps, mostOwed)) {
    overrides.set('maxSteps', `The lab holds Max steps at ${affordable}, to keep answering keys.`);
  }
  return overrides;
}

/** What a freeze of a second does under these settings. */
export function explainFreeze({ captureHz, paused, maxDeltaMs }: Settings): string {
  if (captureHz > 0) {
    return `Capture step overrides the freeze: that frame too lasts 1/${captureHz} s, and nothing is dropped.`;
  }
  if (paused) return 'Pause overrides the freeze: the game was owed no time, so none is dropped.';
  return maxDeltaMs < 1000
    ? `After the freeze the game gets ${maxDeltaMs} ms, its Max delta. The rest is dropped.`
    : 'The freeze fits in Max delta, so the game gets all of it in one frame.';
}
