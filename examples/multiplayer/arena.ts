// Draws the arena, and reads the keys and the pointer.

import { ARENA, type Point, RADIUS } from './game.ts';

const KEYS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  KeyA: { x: -1, y: 0 },
  KeyD: { x: 1, y: 0 },
  KeyW: { x: 0, y: -1 },
  KeyS: { x: 0, y: 1 },
};
/** Nearer to the pointer than this, the player slows down. */
const BRAKING_DISTANCE = 40;

const canvas = document.querySelector('#arena') as HTMLCanvasElement;
const context = canvas.getContext('2d') as CanvasRenderingContext2D;
const held = new Set<string>();
let pointer: Point | undefined;
let shown: Point = { x: 0, y: 0 };

window.onkeydown = (event): void => {
  const forSlider = event.target instanceof HTMLInputElement && event.code.startsWith('Arrow');
  if (!(event.code in KEYS) || forSlider || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  held.add(event.code);
};
window.onkeyup = ({ code }): void => void held.delete(code);
window.onblur = (): void => held.clear();

function aim({ buttons, offsetX, offsetY }: PointerEvent): void {
  const scale = ARENA.width / canvas.clientWidth;
  pointer = buttons > 0 ? { x: offsetX * scale, y: offsetY * scale } : undefined;
}
for (const type of ['pointerdown', 'pointermove', 'pointerup'] as const)
  canvas.addEventListener(type, aim);
canvas.onpointerdown = ({ pointerId }): void => canvas.setPointerCapture(pointerId);

export function heldDirection(): Point {
  if (pointer) {
    return {
      x: (pointer.x - shown.x) / BRAKING_DISTANCE,
      y: (pointer.y - shown.y) / BRAKING_DISTANCE,
    };
  }
  const directions = [...held].map((code) => KEYS[code] as Point);
  return directions.reduce((sum, { x, y }) => ({ x: sum.x + x, y: sum.y + y }), { x: 0, y: 0 });
}

/** One of the style sheet's colours, which follow the system's light or dark mode. */
export function colour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export function drawArena(own: Point, confirmed: Point, others: [string, Point][]): void {
  const scale = canvas.clientWidth / ARENA.width;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  context.scale(scale * devicePixelRatio, scale * devicePixelRatio);
  context.font = `600 ${12 / scale}px system-ui, sans-serif`;
  context.textAlign = 'center';
  const circle = ({ x, y }: Point, radius: number): void => {
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
  };
  const player = (name: string, at: Point, fill: string): void => {
    context.fillStyle = colour(fill);
    circle(at, RADIUS);
    context.fill();
    const margin = context.measureText(name).width / 2 + 4;
    const x = Math.min(Math.max(at.x, margin), ARENA.width - margin);
    const above = at.y - RADIUS - 10;
    context.fillText(name, x, above > 12 / scale ? above : at.y + RADIUS + 14 / scale);
  };
  for (const [name, position] of others) player(name, position, 'other');
  context.strokeStyle = colour('own');
  context.lineWidth = 2;
  context.setLineDash([5, 4]);
  circle(confirmed, RADIUS + 4);
  context.stroke();
  player('You', own, 'own');
  shown = own;
  canvas.ariaLabel = `The arena. The server has you at ${Math.round(confirmed.x)}, ${Math.round(confirmed.y)}`;
}
