// The page owns the timeline. A worker's clock has another zero, so the worker follows the page's.

import { answerPing, type Frame, GameLoop, GameTime, hz, ms, now, systemClock } from 'tickwright';
import type { Ball, Timeline } from './worker.ts';

const worker = new Worker('worker.js', { type: 'module' });
const speed = document.querySelector('input') as HTMLInputElement;
const context = document.querySelector('canvas')?.getContext('2d') as CanvasRenderingContext2D;
const [pageStep, workerStep] = document.querySelectorAll('output');
/** Time for the worker to hear of a change before it takes effect. */
const NOTICE = ms(50);

let ball: Ball = { step: 0, height: 1, speed: 0 };
let timeline = { origin: now(), from: GameTime.ZERO, scale: 1 };

function render({ alpha }: Frame): void {
  const sinceSeconds = (loop.stepIndex + alpha - ball.step) / 60;
  const height = Math.max(ball.height + ball.speed * sinceSeconds, 0);
  context.reset();
  context.fillStyle = 'royalblue';
  context.arc(320, 220 - 200 * height, 20, 0, 2 * Math.PI);
  context.fill();
  pageStep?.replaceChildren(String(loop.stepIndex));
  workerStep?.replaceChildren(String(ball.step));
}

const loop = new GameLoop({ fixedStep: hz(60), render });

function share(): void {
  loop.follow = { clock: systemClock, ...timeline };
  const { origin, from, scale } = timeline;
  worker.postMessage({ origin: origin.ticks, from: from.ticks, scale } satisfies Timeline);
}

speed.oninput = (): void => {
  // The new timeline starts where the old one will be, so neither loop has to go back.
  const origin = now().add(NOTICE);
  const played = GameTime.max(origin.sub(timeline.origin), GameTime.ZERO).mul(timeline.scale);
  timeline = { origin, from: timeline.from.add(played), scale: speed.valueAsNumber };
  share();
};

worker.onmessage = ({ data }): void => {
  const pong = answerPing(data);
  if (pong) worker.postMessage(pong);
  else ball = data;
};

share();
loop.start();
