// Saves a game to a file with cooldowns pending, and goes on from it in a new process.
//   save-and-load.ts FILE   plays 40 steps, from the file if there is one, and saves to it

import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { GameLoop, hz, ms, Schedule, type ScheduleEvent, type Step } from 'tickwright';

const STEPS_PER_RUN = 40;
const [file = 'save.json'] = process.argv.slice(2);

let world = { enemies: 0 };
const loop = new GameLoop({ fixedStep: hz(100), fixedUpdate });
// A callback cannot be saved. An event's key and data can, so all that is pending goes in here.
const schedule = new Schedule<number>({ clock: loop.gameClock, onEvent });

function fixedUpdate({ index }: Step): void {
  if (world.enemies > 0 && schedule.remaining('cooldown') === null) {
    schedule.after('cooldown', ms(230));
    schedule.after('fireball', ms(105), 2);
  }
  if (index % STEPS_PER_RUN === 0) {
    loop.stop();
    save();
  }
}

function onEvent({ key, data, count }: ScheduleEvent<number>): void {
  if (key === 'wave') world.enemies += count;
  if (key === 'fireball') world.enemies = Math.max(world.enemies - data, 0);
  console.log(`after step ${loop.stepIndex}: ${key}, ${world.enemies} enemies`);
}

function save(): void {
  const state = { world, loop: loop.snapshot(), schedule: schedule.snapshot() };
  // A rename replaces the old save whole, so a crash cannot leave half a file.
  writeFileSync(`${file}.new`, JSON.stringify(state));
  renameSync(`${file}.new`, file);
  const pending = schedule.keys().map((key) => `${key} in ${schedule.remaining(key)}`);
  console.log(`saved at step ${loop.stepIndex}: ${pending.join(', ')}`);
}

function load(): void {
  // An editor on Windows may have put a byte order mark in front, which TextDecoder drops.
  const state = JSON.parse(new TextDecoder().decode(readFileSync(file)));
  world = state.world;
  // The loop comes first, since the schedule counts from its clock.
  loop.restore(state.loop);
  schedule.restore(state.schedule);
}

if (existsSync(file)) load();
else schedule.every('wave', ms(150));
loop.start();
