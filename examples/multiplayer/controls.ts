// Reads the keys and the pointer.

import { type GameLoop, InputQueue, ms } from 'tickwright';
import { canvas } from './arena.ts';
import { ARENA, type Point, STILL } from './game.ts';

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

function pointOf({ offsetX, offsetY }: PointerEvent): Point {
  const scale = ARENA.width / canvas.clientWidth;
  return { x: offsetX * scale, y: offsetY * scale };
}

/** Returns a function for each step to call, which gives the direction of a player at `position`. */
export function listen(loop: GameLoop, onClick: (at: Point) => void): (position: Point) => Point {
  const keys = new InputQueue<KeyboardEvent>({ loop });
  const held = new Set<string>();
  let dragged: Point | undefined;

  window.onkeydown = (event): void => {
    // A slider that was reached with Tab keeps its arrows.
    const forSlider = event.target instanceof HTMLInputElement && event.code.startsWith('Arrow');
    if (!(event.code in KEYS) || forSlider || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys.push(event, ms(event.timeStamp));
  };
  window.onkeyup = (event): void => keys.push(event, ms(event.timeStamp));
  // A key that is let go in another window sends no event here.
  window.onblur = (): void => {
    keys.clear();
    held.clear();
  };
  canvas.onpointerdown = (event): void => {
    canvas.setPointerCapture(event.pointerId);
    onClick(pointOf(event));
  };
  canvas.onpointermove = (event): void => {
    if (canvas.hasPointerCapture(event.pointerId)) dragged = pointOf(event);
  };
  canvas.onlostpointercapture = (): void => {
    dragged = undefined;
  };

  return ({ x, y }: Point): Point => {
    // A key counts if it was down at any time in the step, so no tap is lost in slow motion.
    const pressed = new Set(held);
    for (const { value: event } of keys.take()) {
      if (event.type === 'keyup') held.delete(event.code);
      else for (const set of [held, pressed]) set.add(event.code);
    }
    if (dragged) {
      return { x: (dragged.x - x) / BRAKING_DISTANCE, y: (dragged.y - y) / BRAKING_DISTANCE };
    }
    const directions = [...pressed].map((code) => KEYS[code] as Point);
    return directions.reduce((sum, key) => ({ x: sum.x + key.x, y: sum.y + key.y }), STILL);
  };
}
