// A pause menu in the terminal: p pauses, s runs one step, and q quits. Keys can be piped in too.

import { emitKeypressEvents } from 'node:readline';
import { every, GameLoop, hz, ms, Schedule, type Step } from 'tickwright';

const WIDTH = 30;
let x = 0;
let speed = 20;
let blink = true;

const loop = new GameLoop({ fixedStep: hz(20), fixedUpdate, render: draw });
const schedule = new Schedule({ clock: loop.gameClock, onEvent: turn });
schedule.every('turn', ms(1500));

// Game time stands still in a pause, so what the menu animates runs on unscaled time.
every(ms(400), toggleBlink, { clock: loop.unscaledClock });

function fixedUpdate({ dt }: Step): void {
  x += speed * dt;
}

function turn(): void {
  speed = -speed;
}

function toggleBlink(): void {
  blink = !blink;
}

function draw(): void {
  const track = 'o'.padStart(Math.round(x) + 1, '·').padEnd(WIDTH + 2, '·');
  const menu = loop.paused ? `${blink ? 'PAUSED' : '      '} s: step, p: resume` : 'p: pause';
  const line = `${track} step ${loop.stepIndex}, turn in ${schedule.remaining('turn')}  ${menu}`;
  process.stdout.write(process.stdout.isTTY ? `\r${line}\x1b[K` : `${line}\n`);
}

function quit(): void {
  loop.stop();
  process.stdin.destroy();
  console.log();
}

function onKey(key: string | undefined): void {
  if (key === 'p' && loop.paused) loop.resume();
  else if (key === 'p') loop.pause();
  else if (key === 's' && loop.paused) loop.step();
  // step() renders nothing, and the next frame may be a while off.
  draw();
  if (key === 'q' || key === '\x03') quit();
}

emitKeypressEvents(process.stdin);
if (process.stdin.isTTY) process.stdin.setRawMode(true);
process.stdin.on('keypress', onKey).on('end', quit);
loop.start();
