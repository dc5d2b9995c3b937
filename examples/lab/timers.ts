import {
  type GameLoop,
  type GameTime,
  LoopingTimer,
  ms,
  PeriodicTimer,
  seconds,
  Timer,
} from 'tickwright';
import type { Surface } from './surface.ts';

/** One a second, from -1 to 1 across and down. The last repeats the first. */
const KEY_FRAMES: readonly (readonly [x: number, y: number])[] = [
  [-1, 1],
  [0, -1],
  [1, 1],
  [-1, 1],
];
const SPAWN_LIFE = seconds(2);
export const TIMERS_HEIGHT = 80;

/** One thing on each kind of timer. */
export class Timers {
  /** On unscaled time, so that it keeps moving while the game is paused. */
  readonly hud: Timer;
  readonly animation: LoopingTimer;
  readonly spawner: PeriodicTimer;
  #births: GameTime[] = [];

  constructor({ gameClock, unscaledClock }: GameLoop) {
    this.hud = new Timer({ clock: unscaledClock });
    this.animation = new LoopingTimer({ clock: gameClock, max: seconds(KEY_FRAMES.length - 1) });
    this.spawner = new PeriodicTimer({ clock: gameClock, period: ms(400) });
  }

  update(): void {
    const { hud, animation, spawner } = this;
    for (const timer of [hud, animation, spawner]) timer.update();
    // Born when the period ended, not when the frame came, so that the spacing stays even.
    for (let back = 0; back < spawner.events; back++) {
      this.#births.push(spawner.time.sub(spawner.phase).sub(ms(400).mul(back)));
    }
    this.#births = this.#births.filter((birth) => spawner.time.sub(birth).lt(SPAWN_LIFE));
  }

  draw(surface: Surface): void {
    const third = surface.width / 3;
    const y = 24;
    const captions = [
      ['Timer', 'HUD, never paused'],
      ['LoopingTimer', 'key frames'],
      ['PeriodicTimer', 'spawner'],
    ] as const;
    for (const [column, [timer, role]] of captions.entries()) {
      surface.label(timer, third * (column + 0.5), 57, 'center');
      surface.label(role, third * (column + 0.5), 72, 'center');
    }
    surface.box('line', 0, TIMERS_HEIGHT - 1, surface.width, 1);
    this.#drawHud(surface, third * 0.5, y);
    this.#drawAnimation(surface, third * 1.5, y);
    this.#drawSpawns(surface, third * 2.5, y);
  }

  #drawHud(surface: Surface, x: number, y: number): void {
    for (let tail = 0; tail < 6; tail++) {
      const angle = this.hud.time.toSeconds() * Math.PI - tail * 0.6;
      surface.dot('delta', x + 15 * Math.cos(angle), y + 15 * Math.sin(angle), 4.5 - tail * 0.6);
    }
  }

  #drawAnimation(surface: Surface, x: number, y: number): void {
    const position = this.animation.time.toSeconds();
    const [fromX, fromY] = KEY_FRAMES[Math.floor(position)] ?? [0, 0];
    const [toX, toY] = KEY_FRAMES[Math.floor(position) + 1] ?? [0, 0];
    const eased = (1 - Math.cos((position % 1) * Math.PI)) / 2;
    for (const [keyX, keyY] of KEY_FRAMES) surface.dot('quiet', x + keyX * 36, y + keyY * 14, 2);
    const across = fromX + (toX - fromX) * eased;
    const down = fromY + (toY - fromY) * eased;
    surface.box('frame', x + across * 36 - 6, y + down * 14 - 6, 12, 12);
  }

  #drawSpawns(surface: Surface, x: number, y: number): void {
    surface.box('quiet', x - 50, y - 10, 3, 20);
    for (const birth of this.#births) {
      const age = this.spawner.time.sub(birth).ratio(SPAWN_LIFE);
      surface.dot('step', x - 44 + age * 100, y, 7 * (1 - age));
    }
  }
}
