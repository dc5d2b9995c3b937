import { DEFAULTS, type Settings } from './settings.ts';

export interface Preset {
  readonly name: string;
  readonly lesson: string;
  /** What differs from the defaults. */
  readonly settings: Partial<Settings>;
}

export const PRESETS: readonly Preset[] = [
  {
    name: 'Normal',
    lesson: 'Physics runs on a fixed step, whatever the frame rate. Try a preset, or any control.',
    settings: {},
  },
  {
    name: 'Slow motion',
    lesson:
      'At a tenth of the speed only three steps fall in a second. Interpolation draws the frames between them.',
    settings: { timeScale: 0.1, stepHz: 30 },
  },
  {
    name: 'No interpolation',
    lesson:
      'The same three steps a second, drawn as they are: the balls move only when a step runs.',
    settings: { timeScale: 0.1, stepHz: 30, interpolation: false },
  },
  {
    name: 'Spiral',
    lesson:
      'Each step takes longer than the time it covers, so frames owe ever more steps, until Max delta drops the rest.',
    settings: { stepWorkMs: 20 },
  },
  {
    name: 'Spike',
    lesson:
      'One frame in every two seconds takes 100 ms, and the next makes up for it in one leap.',
    settings: { spikeMs: 100 },
  },
  {
    name: 'Smoothed spike',
    lesson: 'The same spike, paid out over 16 frames: the leap is gone, and no time is lost.',
    settings: { spikeMs: 100, smoothing: 16 },
  },
  {
    name: 'Capture',
    lesson:
      'Frames take 50 ms, yet each moves the game by exactly 1/60 s, as a video needs. Game time falls behind real time.',
    settings: { captureHz: 60, frameWorkMs: 50 },
  },
];

/** The preset that these settings are, paused or not. */
export function presetOf(settings: Settings): Preset | undefined {
  return PRESETS.find((preset) =>
    Object.entries({ ...DEFAULTS, ...preset.settings, paused: settings.paused }).every(
      ([name, value]) => settings[name as keyof Settings] === value,
    ),
  );
}
