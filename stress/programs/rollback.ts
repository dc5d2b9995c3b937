// A game with thousands of pending events is played straight through, and again in uneven frames
// with rollbacks, single steps and loads into new objects. Both must end in the same state.

import assert from 'node:assert/strict';
import {
  GameLoop,
  hz,
  LoopingTimer,
  ManualClock,
  ms,
  PeriodicTimer,
  Schedule,
  type Step,
  Timer,
} from 'tickwright';
import { programTask, seededRandom, throughJson } from '../task.ts';

const { quick, seed } = programTask();
const KEYS = 2000;
const STEPS = quick ? 600 : 15_000;
const LONGEST_ROLLBACK = 8;

class Game {
  /** Everything that happens goes into it, and it decides what happens next. */
  hash: number = seed;
  readonly loop: GameLoop = new GameLoop({
    clock: new ManualClock(),
    fixedStep: hz(60000, 1001),
    timeScale: 0.7,
    fixedUpdate: (step: Step): void => this.#step(step),
  });
  readonly #schedule: Schedule = new Schedule({
    clock: this.loop.gameClock,
    onEvent: ({ key, data, due, count }): void => {
      this.#mix(key, JSON.stringify(data), due.ticks, count, this.loop.gameClock.now().ticks);
      this.#setEvent();
    },
  });
  readonly #timers: Timer[] = [
    new Timer({ clock: this.loop.gameClock, scale: 1 / 3 }),
    new LoopingTimer({ clock: this.loop.gameClock, max: ms(70) }),
    new PeriodicTimer({ clock: this.loop.gameClock, period: hz(7), scale: 0.3 }),
  ];
  readonly #afterStep: (index: number, game: Game) => void;

  constructor(afterStep: (index: number, game: Game) => void) {
    this.#afterStep = afterStep;
    for (let key = 0; key < KEYS; key++) this.#setEvent();
  }

  /** Returns what loads this moment into any game. */
  save(copy: <State>(state: State) => State): (game: Game) => void {
    const { hash } = this;
    const loop = copy(this.loop.snapshot());
    const schedule = copy(this.#schedule.snapshot());
    const timers = copy(this.#timers.map((timer) => timer.snapshot()));
    return (game): void => {
      game.hash = hash;
      game.loop.restore(loop);
      game.#schedule.restore(schedule);
      for (const [index, state] of timers.entries()) game.#timers[index]?.restore(state);
    };
  }

  #mix(...parts: unknown[]): number {
    for (const letter of parts.join()) {
      this.hash = Math.imul(this.hash ^ letter.charCodeAt(0), 16_777_619) >>> 0;
    }
    return this.hash >>> 8;
  }

  #setEvent(): void {
    const key = `unit ${this.#mix('key') % KEYS}`;
    const choice = this.#mix('choice') % 10;
    // Whole tenths of a second, so that many deadlines are equal.
    const span = ms(100 * (1 + (this.#mix('span') % 80)));
    if (choice === 0) this.#schedule.cancel(key);
    else if (choice === 1) this.#schedule.every(key, hz(3, 1 + (this.hash % 20)), [this.hash]);
    else this.#schedule.after(key, span, { hash: this.hash });
  }

  #step({ index, time }: Step): void {
    const key = `unit ${index % KEYS}`;
    this.#mix(
      index,
      time.ticks,
      this.#schedule.remaining(key)?.ticks,
      this.#schedule.progress(key),
    );
    for (const timer of this.#timers) {
      this.#mix(timer.update().ticks, timer.time.ticks, 'events' in timer && timer.events);
    }
    this.#setEvent();
    this.#afterStep(index, this);
  }
}

const hashes: number[] = [];
new Game((index, { hash }) => {
  hashes[index] = hash;
}).loop.step(STEPS + 20);

const random = seededRandom(seed);
const saves = new Map<number, (game: Game) => void>();
const counts = { steps: 0, rollbacks: 0, loads: 0 };

function afterStep(index: number, game: Game): void {
  assert.equal(game.hash, hashes[index], `step ${index} differs`);
  counts.steps++;
  saves.set(index, game.save(random() < 0.1 ? throughJson : <State>(state: State): State => state));
  saves.delete(index - LONGEST_ROLLBACK - 1);
}

let game = new Game(afterStep);
while (game.loop.stepIndex < STEPS) {
  game.loop.frame({ delta: ms(random() ** 3 * 200) });
  const back = Math.floor(random() * (LONGEST_ROLLBACK + 1));
  const load = saves.get(game.loop.stepIndex - back);
  if (load === undefined || random() < 0.7) continue;
  if (random() < 0.2) {
    game = new Game(afterStep);
    counts.loads++;
  }
  load(game);
  counts.rollbacks++;
  if (back > 0 && random() < 0.7) game.loop.step(back);
}
assert(counts.loads > 0 && counts.steps > STEPS);
console.log(counts);
