// A game with thousands of pending events is played straight through, and again in uneven frames
// with inputs, effects, rollbacks, single steps and loads into new objects. Both must end in the same state.

import assert from 'node:assert/strict';
import {
  GameLoop,
  hz,
  InputQueue,
  LoopingTimer,
  type LoopSnapshot,
  ManualClock,
  ms,
  PeriodicTimer,
  Schedule,
  type Step,
  type TimeEffect,
  Timer,
} from 'tickwright';
import { programTask, seededRandom, throughJson } from '../task.ts';

const { quick, seed } = programTask();
const KEYS = 2000;
const STEPS = quick ? 600 : 15_000;
const LONGEST_ROLLBACK = 8;

interface Save {
  readonly loop: LoopSnapshot;
  /** Puts all but the loop back, in any game. */
  readonly restoreWorld: (game: Game) => void;
}

class Game {
  /** Everything that happens goes into it, and it decides what happens next. */
  hash: number = seed;
  readonly clock: ManualClock = new ManualClock();
  readonly loop: GameLoop = new GameLoop({
    clock: this.clock,
    fixedStep: hz(60000, 1001),
    timeScale: 0.7,
    fixedUpdate: (step: Step): void => this.#step(step),
  });
  readonly inputs: InputQueue<number> = new InputQueue({ loop: this.loop });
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

  save(copy: <State>(state: State) => State): Save {
    const { hash } = this;
    const schedule = copy(this.#schedule.snapshot());
    const timers = copy(this.#timers.map((timer) => timer.snapshot()));
    const restoreWorld = (game: Game): void => {
      game.hash = hash;
      game.#schedule.restore(schedule);
      for (const [index, state] of timers.entries()) game.#timers[index]?.restore(state);
    };
    return { loop: copy(this.loop.snapshot()), restoreWorld };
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
const saves = new Map<number, Save>();
const counts = { steps: 0, rollbacks: 0, loads: 0, effects: 0, pushed: 0, taken: 0 };
let replaying = false;
let slowMotion: TimeEffect | undefined;

/** Effects change when steps run, and never what they do. */
function changeEffects({ loop }: Game): void {
  if (random() < 0.05) loop.scaleTime(0, ms(random() * 80));
  if (random() > 0.03) return;
  slowMotion?.cancel();
  slowMotion = loop.scaleTime(0.25 + random() * 2, ms(500));
  counts.effects++;
}

function afterStep(index: number, game: Game): void {
  assert.equal(game.hash, hashes[index], `step ${index} differs`);
  counts.steps++;
  for (const { value, time } of replaying ? [] : game.inputs.take()) {
    assert.equal(value, counts.taken++, 'an input was lost, or came out of order');
    assert(time.lte(game.loop.fixedTime) && time.gt(game.loop.fixedTime.sub(ms(17))));
  }
  changeEffects(game);
  saves.set(index, game.save(random() < 0.1 ? throughJson : <State>(state: State): State => state));
  saves.delete(index - LONGEST_ROLLBACK - 1);
}

function rollBack(game: Game, save: Save): void {
  const before = [game.hash, game.loop.snapshot()];
  replaying = true;
  game.loop.rollBack(save.loop, () => save.restoreWorld(game));
  replaying = false;
  assert.deepEqual([game.hash, game.loop.snapshot()], before);
  counts.rollbacks++;
}

let game = new Game(afterStep);
while (game.loop.stepIndex < STEPS) {
  game.clock.advance(ms(random() ** 3 * 100));
  game.inputs.push(counts.pushed++, game.clock.now());
  game.clock.advance(ms(random() ** 3 * 100));
  game.loop.frame();
  changeEffects(game);
  const back = Math.floor(random() * (LONGEST_ROLLBACK + 1));
  const save = saves.get(game.loop.stepIndex - back);
  if (save === undefined || random() < 0.6) continue;
  if (random() < 0.6) {
    rollBack(game, save);
    continue;
  }
  if (random() < 0.4) {
    counts.taken += game.inputs.size;
    game = new Game(afterStep);
    counts.loads++;
  }
  game.loop.restore(save.loop);
  save.restoreWorld(game);
  if (back > 0 && random() < 0.7) game.loop.step(back);
}
assert(Object.values(counts).every((count) => count > 0) && counts.steps > STEPS);
console.log(counts);
