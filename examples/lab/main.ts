import { every, hz } from 'tickwright';
import { addControls } from './controls.ts';
import { byId } from './dom.ts';
import { Lab, work } from './lab.ts';
import { PRESETS, type Preset } from './presets.ts';
import { showReadouts } from './readouts.ts';
import { DEFAULTS, type Settings } from './settings.ts';
import { shortcutButton } from './shortcuts.ts';

const lab = new Lab();
const showSettings = addControls(change);
const presetButtons = PRESETS.map((preset, index) =>
  shortcutButton(String(index + 1), preset.name, () => choose(preset)),
);

function change(settings: Partial<Settings>, preset?: Preset): void {
  lab.change(settings);
  showSettings(lab.settings);
  for (const [index, button] of presetButtons.entries()) {
    button.ariaPressed = String(PRESETS[index] === preset);
  }
  byId('lesson').textContent = preset?.lesson ?? 'Your own settings. Press 1 for the defaults.';
}

function choose(preset: Preset): void {
  change({ ...DEFAULTS, ...preset.settings }, preset);
  lab.reset();
}

byId('presets').append(...presetButtons);
byId('actions').append(
  shortcutButton('Z', 'Freeze for 1 s', () => work(1000)),
  shortcutButton('R', 'Reset', () => lab.reset()),
);
addEventListener('keydown', (event) => lab.showKey(event));

choose(PRESETS[0] as Preset);
lab.loop.start();
showReadouts(lab);
// Slowly enough to read.
every(hz(5), () => showReadouts(lab), { precision: 'eco' });
