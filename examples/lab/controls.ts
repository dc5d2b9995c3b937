import { byId, element } from './dom.ts';
import { overridesOf, type Settings } from './settings.ts';

type Switch = 'onScreen' | 'interpolation' | 'paused';
type Value = number | string;
type Slider = readonly [
  name: Exclude<keyof Settings, Switch>,
  key: string,
  label: string,
  values: readonly Value[],
  /** `#` stands for the number. */
  pattern: string,
];

const SLIDERS: readonly Slider[] = [
  ['stepHz', 'S', 'Fixed step', [5, 10, 30, 50, 60, 120, 240], '# Hz'],
  ['timeScale', 'T', 'Time scale', [0, 0.1, 0.25, 0.5, 1, 2, 5], '× #'],
  ['maxDeltaMs', 'D', 'Max delta', [20, 50, 100, 250, 500, 2000], '# ms'],
  ['maxSteps', 'X', 'Max steps', [1, 2, 5, 10, 25, Number.POSITIVE_INFINITY], '#'],
  ['targetFps', 'F', 'Target FPS', [0, 10, 24, 30, 45, 60, 120], '# FPS'],
  ['vsyncCount', 'V', 'Vsync count', [0, 1, 2, 3, 4], '#'],
  ['captureHz', 'C', 'Capture step', [0, 24, 30, 60, 120], '# Hz'],
  ['smoothing', 'M', 'Smoothing', ['none', 'vsync', 4, 16], '# frames'],
  ['precision', 'A', 'Precision', ['eco', 'balanced', 'exact'], '#'],
  ['balls', 'B', 'Balls', [1, 10, 50, 200, 1000, 5000], '#'],
  ['frameWorkMs', 'W', 'Work per frame', [0, 2, 5, 10, 20, 50], '# ms'],
  ['stepWorkMs', 'E', 'Work per step', [0, 1, 2, 5, 10, 20], '# ms'],
  ['spikeMs', 'K', 'Spike every 2 s', [0, 50, 100, 200], '# ms'],
];

const SWITCHES: readonly (readonly [name: Switch, key: string, label: string])[] = [
  ['paused', 'P', 'Pause'],
  ['interpolation', 'I', 'Interpolation'],
  ['onScreen', 'U', 'Use screen'],
];

type Change = (change: Partial<Settings>) => void;
type Show = (settings: Settings) => void;

interface Shortcut {
  readonly run: (backward: boolean) => void;
  /** Whether holding the key runs it again and again. */
  readonly repeats?: boolean;
}

const shortcuts = new Map<string, Shortcut>();

addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // A held Enter would click the focused button for each repeat.
  if (event.repeat && event.key === 'Enter') event.preventDefault();
  const shortcut = shortcuts.get(event.key.toUpperCase());
  if (!event.repeat || shortcut?.repeats) shortcut?.run(event.shiftKey);
});

/** Binds a key to a control, and returns the key cap to show beside it. */
function bindKey(key: string, control: HTMLElement, shortcut: Shortcut): HTMLElement {
  shortcuts.set(key, shortcut);
  control.setAttribute('aria-keyshortcuts', key);
  return element('kbd', { ariaHidden: 'true' }, key);
}

export function createButton(key: string, label: string, shortcut: Shortcut): HTMLButtonElement {
  const button = element('button', { type: 'button', onclick: (): void => shortcut.run(false) });
  button.append(bindKey(key, button, shortcut), label);
  return button;
}

function createInput(properties: Partial<HTMLInputElement>): HTMLInputElement {
  // On Back the browser would refill it with a value that the new loop does not have.
  return element('input', { ...properties, autocomplete: 'off' });
}

function textOf(name: Slider[0], value: Value, pattern: string): string {
  if (typeof value === 'string') return value;
  const isOff = value === Number.POSITIVE_INFINITY || (value === 0 && name !== 'timeScale');
  return isOff ? 'off' : pattern.replace('#', String(value));
}

function addSlider([name, key, label, values, pattern]: Slider, change: Change): Show {
  const input = createInput({ id: name, type: 'range', max: String(values.length - 1) });
  input.oninput = (): void => change({ [name]: values[input.valueAsNumber] });
  const run = (backward: boolean): void => {
    input.stepUp(backward ? -1 : 1);
    input.dispatchEvent(new Event('input'));
  };
  const keyCap = bindKey(key, input, { run, repeats: true });
  const shown = element('span', {});
  const row = element('div', {}, element('label', { htmlFor: name }, keyCap, label), input, shown);
  byId('sliders').append(row);
  return (settings): void => {
    input.valueAsNumber = values.indexOf(settings[name]);
    input.ariaValueText = textOf(name, settings[name], pattern);
    shown.textContent = input.ariaValueText;
    row.title = overridesOf(settings).get(name) ?? '';
    row.classList.toggle('overridden', row.title !== '');
  };
}

function addSwitch([name, key, label]: (typeof SWITCHES)[number], change: Change): Show {
  const input = createInput({ id: name, type: 'checkbox' });
  input.onchange = (): void => change({ [name]: input.checked });
  const keyCap = bindKey(key, input, { run: (): void => input.click() });
  byId('switches').append(element('label', {}, keyCap, label, input));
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
