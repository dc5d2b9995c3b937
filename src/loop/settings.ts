import {
  checkChoice,
  checkInteger,
  checkNumber,
  outOfRange,
  wrongType,
} from '../check/arguments.ts';
import { SHORTEST_BEAT_TICKS } from '../clock/beat-cursor.ts';
import { type Clock, PRECISIONS, type Precision } from '../clock/clock.ts';
import { clockOrDefault } from '../clock/features.ts';
import { checkScale } from '../clock/scale.ts';
import type { Cadence } from '../time/cadence.ts';
import type { GameTime } from '../time/game-time.ts';
import { cadenceOf, hz, type Period, Rate } from '../time/rate.ts';
import { checkMaxDelta } from '../timers/timer.ts';
import type { GameLoopOptions, Smoothing } from './options.ts';
import { checkScreen, type FrameScreen, pageScreen } from './screen.ts';

/** Two days at 60 Hz, and about a second of empty steps. More in one frame would be a hang. */
export const MOST_STEPS: number = 10_000_000;
export const LONGEST_AVERAGE: number = 1000;
/** Longer frames are cut to this, so that a debugger stop or a suspend does not replay as steps. */
const DEFAULT_MAX_DELTA_TICKS = 250_000_000n;
const DEFAULT_STEP = /* @__PURE__ */ hz(60);
const LOWEST_FPS = 1e-6;
const HIGHEST_FPS = 1e6;
const HIGHEST_VSYNC_COUNT = 4;

/** What the user has set. */
export interface Choices {
  readonly fixedStep: Period;
  readonly timeScale: number;
  readonly maxDelta: GameTime | null;
  readonly maxSteps: number;
  readonly targetFps: number | Rate | null;
  readonly vsyncCount: number;
  readonly captureStep: Period | null;
  readonly smoothing: Smoothing;
  readonly precision: Precision;
  readonly screen: FrameScreen | null;
  readonly paused: boolean;
}

/**
 * Checked choices, and what follows from them. A change makes a new one, so a frame keeps those it
 * began with, and a refused value changes nothing.
 */
export class Settings {
  readonly choices: Choices;
  readonly step: Cadence;
  readonly capture: Cadence | undefined;
  /** The beats that frames follow; undefined for as fast as the screen or the clock allows. */
  readonly pace: Cadence | undefined;
  /** `timeScale`, or 0 while paused. */
  readonly scale: number;
  /** Whether frames on the clock are timed for when the next step falls due. */
  readonly timedBySteps: boolean;
  readonly #maxDeltaTicks: bigint;

  constructor(choices: Choices, clock: Clock) {
    const { targetFps = null, captureStep = null, screen, vsyncCount, maxSteps } = choices;
    const maxDelta = checkMaxDelta(choices.maxDelta);
    const smoothing = checkSmoothing(choices.smoothing);
    checkScale(choices.timeScale, 'timeScale');
    if (maxSteps !== Infinity) checkInteger(maxSteps, 'maxSteps', 1, MOST_STEPS);
    checkInteger(vsyncCount, 'vsyncCount', 0, HIGHEST_VSYNC_COUNT);
    checkChoice(choices.precision, 'precision', PRECISIONS);
    checkScreen(screen);
    if (targetFps === Infinity && screen === null && !isRealSource(clock)) {
      throw outOfRange('targetFps', 'finite, unless there is a screen or a real source', targetFps);
    }
    this.choices = { ...choices, maxDelta, targetFps, captureStep, smoothing };
    this.step = cadenceOf(choices.fixedStep, 'fixedStep', SHORTEST_BEAT_TICKS);
    this.capture =
      captureStep === null ? undefined : cadenceOf(captureStep, 'captureStep', SHORTEST_BEAT_TICKS);
    const target = targetOf(targetFps);
    const atFixedRate = screen === null && targetFps === null;
    if (atFixedRate) this.pace = this.step;
    else this.pace = screen !== null && vsyncCount > 0 ? undefined : target;
    this.scale = choices.paused ? 0 : choices.timeScale;
    this.timedBySteps =
      atFixedRate && this.scale === 1 && captureStep === null && smoothing === 'none';
    this.#maxDeltaTicks = maxDelta?.ticks ?? defaultMaxDelta(this.pace?.timeOf(2n) ?? 0n);
  }

  /** `refreshNs` is the screen's period, or 0 if that is not known. */
  maxDeltaTicks(refreshNs: number): bigint {
    const { maxDelta, screen, vsyncCount } = this.choices;
    if (vsyncCount === 0 || screen === null || maxDelta !== null) return this.#maxDeltaTicks;
    return defaultMaxDelta(BigInt(Math.ceil(2 * vsyncCount * refreshNs)));
  }
}

export function choicesOf(options: GameLoopOptions): Choices {
  const {
    fixedStep = DEFAULT_STEP,
    timeScale = 1,
    maxDelta = null,
    maxSteps = Infinity,
    targetFps = null,
    vsyncCount = 0,
    captureStep = null,
    smoothing = 'none',
    precision = 'balanced',
    screen = options.clock === undefined ? pageScreen() : null,
  } = options;
  return {
    fixedStep,
    timeScale,
    maxDelta,
    maxSteps,
    targetFps,
    vsyncCount,
    captureStep,
    smoothing,
    precision,
    screen,
    paused: false,
  };
}

function defaultMaxDelta(twoFramesTicks: bigint): bigint {
  return twoFramesTicks > DEFAULT_MAX_DELTA_TICKS ? twoFramesTicks : DEFAULT_MAX_DELTA_TICKS;
}

/** Any other clock stands still between frames, so unlimited frames on it would never end. */
function isRealSource(clock: Clock): boolean {
  return clock === clockOrDefault(undefined) || 'raw' in clock;
}

function targetOf(targetFps: number | Rate | null): Cadence | undefined {
  if (targetFps === null || targetFps === Infinity) return undefined;
  const rate =
    targetFps instanceof Rate
      ? targetFps
      : hz(checkNumber(targetFps, 'targetFps', LOWEST_FPS, HIGHEST_FPS));
  return cadenceOf(rate, 'the period of targetFps', SHORTEST_BEAT_TICKS);
}

function checkSmoothing(value: Smoothing): Smoothing {
  if (value === 'none' || value === 'vsync') return value;
  if (typeof value !== 'object' || value === null) {
    const refusal = typeof value === 'string' ? outOfRange : wrongType;
    throw refusal('smoothing', "'none', 'vsync' or { average: n }", value);
  }
  const average = checkInteger(value.average, 'smoothing.average', 1, LONGEST_AVERAGE);
  return Object.freeze({ average });
}
