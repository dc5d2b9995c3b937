import { every, hz } from 'tickwright';
import { addControls, createButton } from './controls.ts';
import { byId, element } from './dom.ts';
import { PRESETS, type Preset, presetOf } from './presets.ts';
import { showReadouts } from './readouts.ts';
import { Run } from './run.ts';
import { DEFAULTS, explainFreeze, FREEZE_MS, overridesOf, type Settings } from './settings.ts';

let run = startRun(DEFAULTS);
const showSettings = addControls(change);
const presetButtons = PRESETS.map((preset, index) =>
  createButton(String(index + 1), preset.name, { run: (): void => restart(preset) }),
);

function startRun(settings: Settings): Run {
  const started = new Run(settings);
  started.recorder.mark(`preset: ${presetName(settings)}`);
  return started;
}

function presetName(settings: Settings): string {
  return presetOf(settings)?.name ?? 'Custom';
}

function change(settings: Partial<Settings>): void {
  run.change(settings);
  show();
}

/** A new loop, so that nothing of the last run is left: not even the length of its last frame. */
function restart(preset?: Preset): void {
  run.end();
  run = startRun({ ...DEFAULTS, ...preset?.settings });
  show();
  showReadouts(run);
}

function show(remark?: string): void {
  const preset = presetOf(run.settings);
  showSettings(run.settings);
  for (const [index, button] of presetButtons.entries()) {
    button.ariaPressed = String(PRESETS[index] === preset);
  }
  byId('lesson').textContent = preset?.lesson ?? 'Your own settings. Press R for the defaults.';
  const notes = [...overridesOf(run.settings).values(), ...(remark ? [remark] : [])];
  byId('notes').replaceChildren(...notes.map((note) => element('p', {}, note)));
}

function step(): void {
  change({ paused: true });
  run.loop.step();
}

function freeze(): void {
  show(explainFreeze(run.settings));
  run.freeze(FREEZE_MS);
}

function saveRecording(): void {
  const preset = presetName(run.settings);
  // The first mark is gone after ten minutes, with the frames around it.
  run.recorder.mark(`saved with preset: ${preset}`);
  const timeOfDay = new Date().toTimeString().slice(0, 8).replaceAll(':', '');
  const name = `lab-${preset.toLowerCase().replaceAll(' ', '-')}-${timeOfDay}`;
  const download = `${name}.json`;
  const file = new Blob([JSON.stringify(run.recorder)], { type: 'application/json' });
  const href = URL.createObjectURL(file);
  element('a', { href, download }).click();
  URL.revokeObjectURL(href);
  show(`To see it: npx tickwright report ${download} --html ${name}.html`);
}

byId('presets').append(...presetButtons);
byId('actions').append(
  createButton('N', 'One step', { run: step, repeats: true }),
  createButton('Z', 'Freeze for 1 s', { run: freeze }),
  createButton('G', 'Save recording', { run: saveRecording }),
  createButton('R', 'Reset', { run: (): void => restart() }),
);
// While capturing, so before the key's shortcut: a new run starts with no key to show.
addEventListener('keydown', (event) => run.showKey(event), { capture: true });

show();
showReadouts(run);
// Slowly enough to read.
every(hz(5), () => showReadouts(run), { precision: 'eco' });
