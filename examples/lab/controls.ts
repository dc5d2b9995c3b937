import { byId, element } from './dom.ts';
import { type Settings, VSYNC_SMOOTHING } from './settings.ts';
import { shortcut } from './shortcuts.ts';

type Switch = 'interpolation' | 'paused';
type Slider = readonly [
  name: Exclude<keyof Settings, Switch>,
  key: string,
  label: string,
  values: readonly number[],
  show: (value: number) => string,
];

const orOff =
  (unit: string) =>
  (value: number): string =>
    value === 0 ? 'off' : `${value} ${unit}`;

const showSmoothing = (value: number): string =>
  value === VSYNC_SMOOTHING ? 'vsync' : orOff('frames')(value);

const SLIDERS: readonly Slider[] = [
  ['balls', 'B', 'Balls', [1, 10, 50, 200, 1000, 5000], String],
  ['stepHz', 'S', 'Fixed step', [5, 10, 30, 50, 60, 120, 240], orOff('Hz')],
  ['timeScale', 'T', 'Time scale', [0, 0.1, 0.25, 0.5, 1, 2, 5], (value): string => `× ${value}`],
  ['targetFps', 'F', 'Target FPS', [0, 10, 24, 30, 45, 60, 120], orOff('FPS')],
  ['vsyncCount', 'V', 'Vsync count', [0, 1, 2, 3, 4], (value): string => String(value || 'off')],
  ['captureHz', 'C', 'Capture step', [0, 24, 30, 60, 120], orOff('Hz')],
  ['smoothing', 'M', 'Smoothing', [0, VSYNC_SMOOTHING, 4, 16], showSmoothing],
  ['frameWorkMs', 'W', 'Work per frame', [0, 2, 5, 10, 20, 50], orOff('ms')],
  ['stepWorkMs', 'E', 'Work per step', [0, 1, 2, 5, 10, 20], orOff('ms')],
  ['spikeMs', 'K', 'Spike every 2 s', [0, 50, 100, 200], orOff('ms')],
];

const SWITCHES: readonly (readonly [name: Switch, key: string, label: string])[] = [
  ['interpolation', 'I', 'Interpolation'],
  ['paused', 'P', 'Pause'],
];

type Change = (change: Partial<Settings>) => void;
type Show = (settings: Settings) => void;

function addRow(
  input: HTMLInputElement,
  keyCap: HTMLElement,
  label: string,
  ...rest: Node[]
): void {
  const caption = element('label', { htmlFor: input.id }, keyCap, label);
  byId('controls').append(element('div', { className: 'control' }, caption, ...rest, input));
}

function addSlider([name, key, label, values, show]: Slider, change: Change): Show {
  const input = element('input', { id: name, type: 'range', max: String(values.length - 1) });
  const shown = element('span', {});
  input.oninput = (): void => change({ [name]: values[input.valueAsNumber] });
  const keyCap = shortcut(key, input, (backward) => {
    input.stepUp(backward ? -1 : 1);
    input.dispatchEvent(new Event('input'));
  });
  addRow(input, keyCap, label, shown);
  return (settings): void => {
    input.valueAsNumber = values.indexOf(settings[name]);
    input.ariaValueText = show(settings[name]);
    shown.textContent = input.ariaValueText;
  };
}

function addSwitch([name, key, label]: (typeof SWITCHES)[number], change: Change): Show {
  const input = element('input', { id: name, type: 'checkbox' });
  input.onchange = (): void => change({ [name]: input.checked });
  addRow(
    input,
    shortcut(key, input, () => input.click()),
    label,
  );
  return (settings): void => {
    input.checked = settings[name];
  };
}

/** Adds a control for each setting, and returns what makes them show a set of values. */
export function addControls(change: Change): Show {
  const shows = [
    ...SLIDERS.map((slider) => addSlider(slider, change)),
    ...SWITCHES.map((entry) => addSwitch(entry, change)),
  ];
  return (settings): void => {
    for (const show of shows) show(settings);
  };
}
