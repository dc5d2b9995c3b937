/** Positions are shares of the scene's width and height, from the bottom left. */
export interface Ball {
  x: number;
  y: number;
  previousX: number;
  previousY: number;
  speedX: number;
  speedY: number;
  /** The speed at which it leaves the floor. */
  readonly bounce: number;
}

const GRAVITY = 1.6;

/** The nth ball, spread by irrational strides so that every run looks alike. */
export function createBall(index: number): Ball {
  const spread = (stride: number): number => ((index + 1) * stride) % 1;
  const x = spread(Math.SQRT2);
  const peak = 0.3 + 0.7 * spread(Math.PI);
  const y = peak * spread(Math.E);
  return {
    x,
    y,
    previousX: x,
    previousY: y,
    speedX: (spread(Math.LN2) - 0.5) * 0.4,
    speedY: Math.sqrt(2 * GRAVITY * (peak - y)) * (index % 2 === 0 ? 1 : -1),
    bounce: Math.sqrt(2 * GRAVITY * peak),
  };
}

/** Semi-implicit Euler: the speed first, and then the position from the new speed. */
export function stepBall(ball: Ball, dt: number): void {
  ball.previousX = ball.x;
  ball.previousY = ball.y;
  ball.speedY -= GRAVITY * dt;
  ball.x += ball.speedX * dt;
  ball.y += ball.speedY * dt;
  if (ball.y < 0) {
    ball.y = 0;
    ball.speedY = ball.bounce;
  }
  if (ball.x < 0 || ball.x > 1) {
    ball.x = ball.x < 0 ? -ball.x : 2 - ball.x;
    ball.speedX = -ball.speedX;
  }
}
