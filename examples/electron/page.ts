// All that concerns time: steps, keys, hit-stop, slow motion, the pause and saving.

import {
  diagnostics,
  GameLoop,
  hz,
  InputQueue,
  ms,
  Schedule,
  seconds,
  sleep,
  type TimeEffect,
} from 'tickwright';
import { type Overlay, showOverlay } from 'tickwright/overlay';
import { draw } from './draw.ts';
import { hideMenu, onChoice, showMenu } from './menu.ts';
import { dash, newWorld, spawn, step } from './world.ts';

const score = document.querySelector('#score') as HTMLElement;
const pace = document.querySelector('#pace') as HTMLElement;

export let world = newWorld();
const held = new Set<string>();
// The slow motion while Space is down, and after a wound.
let aim: TimeEffect | undefined;
let wound: TimeEffect | undefined;

export const loop: GameLoop = new GameLoop({
  // Keys act in steps, so a high rate keeps slow motion responsive.
  fixedStep: hz(120),
  // Timestamps jitter, so without this the number of steps would vary from frame to frame.
  smoothing: 'vsync',
  fixedUpdate({ dt }): void {
    if (world.lives === 0) return;
    for (const { value } of keys.take()) onKey(value);
    const outcome = step(world, axis('ArrowLeft', 'ArrowRight'), axis('ArrowUp', 'ArrowDown'), dt);
    if (outcome === 'hit') loop.scaleTime(0, ms(70));
    if (outcome === 'hurt') wound = loop.scaleTime(0.2, ms(600));
    if (world.lives === 0) pause();
  },
  render({ alpha, time }): void {
    draw(world, alpha, aim !== undefined);
    score.textContent = `${'♥'.repeat(world.lives)} ${world.score} · ${time.toSeconds().toFixed(1)} s`;
    pace.textContent = `${loop.fixedFps.toFixed(0)} steps/s · woken by ${diagnostics().waker}`;
  },
});

// On gameClock, the drones wait for a pause and for slow motion too.
const schedule = new Schedule({ clock: loop.gameClock, onEvent: (): void => spawn(world) });
schedule.every('spawn', ms(900));

// Keys. Each reaches the step in which it happened, so even the shortest tap counts.

const keys = new InputQueue<KeyboardEvent>({ loop });

addEventListener('keydown', (event) => {
  if (event.repeat) return;
  if (event.code === 'Escape') loop.paused ? resume() : pause();
  // Presses in the menu stay out of play. Releases always go in, so that no key sticks.
  else if (!loop.paused) keys.push(event, ms(event.timeStamp));
});
addEventListener('keyup', (event) => keys.push(event, ms(event.timeStamp)));
// A window without the focus hears no releases.
addEventListener('blur', () => {
  keys.clear();
  held.clear();
  pause();
});

function onKey({ type, code }: KeyboardEvent): void {
  if (type === 'keydown') held.add(code);
  else held.delete(code);
  if (code !== 'Space') return;
  if (aim !== undefined) dash(world);
  stopAiming();
  if (type === 'keydown') aim = loop.scaleTime(0.25, seconds(2));
}

function axis(less: string, more: string): number {
  return Number(held.has(more)) - Number(held.has(less));
}

function stopAiming(): void {
  aim?.cancel();
  aim = undefined;
}

// The pause, and saving.

function pause(): void {
  loop.pause();
  stopAiming();
  showMenu({ over: world.lives === 0, saved: localStorage.getItem('save') !== null });
}

function resume(): void {
  if (world.lives === 0) return;
  hideMenu();
  loop.resume();
}

function save(): string {
  return JSON.stringify({ world, loop: loop.snapshot(), schedule: schedule.snapshot() });
}

function load(text: string): void {
  const saved = JSON.parse(text);
  loop.restore(saved.loop);
  schedule.restore(saved.schedule);
  world = saved.world;
  // Effects are no part of a save, and would outlast a load.
  wound?.cancel();
}

const newGame = save();
onChoice((choice) => {
  if (choice === 'save') localStorage.setItem('save', save());
  if (choice === 'load') load(localStorage.getItem('save') as string);
  if (choice === 'new') load(newGame);
  resume();
});

let overlay: Overlay | undefined;
addEventListener('keydown', ({ code, repeat }) => {
  if (code !== 'KeyF' || repeat) return;
  overlay?.close();
  overlay = overlay === undefined ? showOverlay({ loop }) : undefined;
});

loop.start();
// With no clock given, a wait is in real time.
sleep(seconds(3)).then(() => document.querySelector('h2')?.remove());
