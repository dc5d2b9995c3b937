// The rules and the messages, which the server and the page share.

import { hz, type Ping, type Pong } from 'tickwright';

export const STEPS_PER_SECOND = 30;
export const STEP = hz(STEPS_PER_SECOND);
export const ARENA = { width: 960, height: 600 };
export const RADIUS = 16;
const SPEED = 300;

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The direction that a player holds in one step. */
export interface Input extends Point {
  readonly type: 'input';
  readonly step: number;
}

export interface Welcome {
  readonly type: 'welcome';
  readonly id: string;
  /** The server's time at step 0, in ticks. */
  readonly origin: string;
}

export interface Snapshot {
  readonly type: 'snapshot';
  readonly step: number;
  readonly players: Record<string, Point>;
  /** How many of this client's inputs have arrived so far, and how many after their step. */
  readonly inputs: number;
  readonly late: number;
}

export type ToServer = Input | Ping;
export type ToClient = Welcome | Snapshot | Pong;

export function move({ x, y }: Point, direction: Point): Point {
  const reach = SPEED / STEPS_PER_SECOND / Math.max(Math.hypot(direction.x, direction.y), 1);
  const within = (value: number, size: number): number =>
    Math.min(Math.max(value, RADIUS), size - RADIUS);
  return {
    x: within(x + direction.x * reach, ARENA.width),
    y: within(y + direction.y * reach, ARENA.height),
  };
}

export function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}
