import type { Ball } from './balls.ts';
import { type Colour, Surface } from './surface.ts';
import { TIMERS_HEIGHT, type Timers } from './timers.ts';

const surface = new Surface('scene');
const BALL_COLOURS: readonly Colour[] = ['frame', 'step', 'delta'];

/** `alpha` is how far from its previous position to its latest each ball is drawn. */
export function drawScene(
  balls: readonly Ball[],
  alpha: number,
  timers: Timers,
  note: string,
): void {
  const radius = balls.length > 200 ? 3 : Math.min(surface.height / 40, 8);
  const width = surface.width - 2 * radius;
  const height = surface.height - TIMERS_HEIGHT - 2 * radius;
  surface.clear();
  for (const [index, { x, y, previousX, previousY }] of balls.entries()) {
    surface.dot(
      BALL_COLOURS[index % BALL_COLOURS.length] as Colour,
      radius + (previousX + (x - previousX) * alpha) * width,
      surface.height - radius - (previousY + (y - previousY) * alpha) * height,
      radius,
    );
  }
  timers.draw(surface);
  surface.label(note, 12, TIMERS_HEIGHT + 20);
}
