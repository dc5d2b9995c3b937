import { diagnostics, type Frame, GameLoop, hz, type Step, seconds, sleep } from 'tickwright';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const status = document.querySelector('p') as HTMLElement;
const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
const PADDLE_Y = canvas.height - 20;
const PADDLE_REACH = 45;
const SERVE = { x: 240, y: 40, speedX: 130, speedY: 180, paddleX: 240, score: 0 };

const keys = new Set<string>();
let state = SERVE;
let previous = state;

function fixedUpdate({ dt }: Step): void {
  previous = state;
  let { x, y, speedX, speedY, paddleX, score } = state;
  paddleX += (Number(keys.has('ArrowRight')) - Number(keys.has('ArrowLeft'))) * 360 * dt;
  paddleX = Math.min(Math.max(paddleX, 0), canvas.width);
  x += speedX * dt;
  y += speedY * dt;
  if (x < 0 || x > canvas.width) speedX = -speedX;
  if (y < 0) speedY = Math.abs(speedY);
  if (y > PADDLE_Y && speedY > 0 && Math.abs(x - paddleX) < PADDLE_REACH) {
    speedY *= -1.05;
    score++;
  }
  state = { x, y, speedX, speedY, paddleX, score };
  if (y > canvas.height) previous = state = { ...SERVE, paddleX };
}

function render({ alpha }: Frame): void {
  const between = (key: keyof typeof state): number =>
    previous[key] + (state[key] - previous[key]) * alpha;
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = '#58a6ff';
  pen.fillRect(between('x') - 5, between('y') - 5, 10, 10);
  pen.fillRect(between('paddleX') - PADDLE_REACH, PADDLE_Y + 5, 2 * PADDLE_REACH, 8);
  const pace = `${loop.fixedFps.toFixed(0)} steps/s · woken by ${diagnostics().waker}`;
  status.textContent = `Score ${state.score} · ← → to move · ${pace}`;
}

const loop = new GameLoop({ fixedStep: hz(120), fixedUpdate, render });

addEventListener('keydown', ({ key }) => keys.add(key));
addEventListener('keyup', ({ key }) => keys.delete(key));
addEventListener('blur', () => keys.clear());
// A minimised window has no screen to follow, so the game goes on by the clock, as a host's must.
const { screen } = loop;
document.addEventListener('visibilitychange', () => {
  loop.screen = document.hidden ? null : screen;
});

status.textContent = 'Get ready';
sleep(seconds(0.5)).then(() => loop.start());
