// An input arrives 8 steps late. The game goes back, and runs those steps again with it.
// It ends in the same state as a game that got the input in time.

import {
  type Clock,
  GameLoop,
  hz,
  type LoopSnapshot,
  ManualClock,
  ms,
  Schedule,
  type ScheduleSnapshot,
  type Step,
} from 'tickwright';

const RATE = hz(60);
const LONGEST_ROLLBACK = 8;
const DASH_STEP = 12;
const LAST_STEP = 40;

interface Saved {
  readonly player: { x: number; speed: number };
  readonly loop: LoopSnapshot;
  readonly schedule: ScheduleSnapshot;
}

class Game {
  readonly loop: GameLoop;
  readonly #schedule: Schedule;
  #player: Saved['player'] = { x: 0, speed: 1 };
  /** The steps in which the player dashes. Inputs are not rolled back. */
  readonly #dashes: Set<number> = new Set();
  /** The state at the end of each recent step. */
  readonly #history: Map<number, Saved> = new Map();

  constructor(clock: Clock) {
    this.loop = new GameLoop({
      clock,
      fixedStep: RATE,
      fixedUpdate: (step: Step): void => this.#simulate(step),
    });
    this.#schedule = new Schedule({
      clock: this.loop.gameClock,
      onEvent: (): void => {
        this.#player.speed = 1;
      },
    });
  }

  get position(): number {
    return this.#player.x;
  }

  /** Returns how many steps it had to run again. Call it between frames, as a socket would. */
  receiveDash(stepIndex: number): number {
    this.#dashes.add(stepIndex);
    const present = this.loop.stepIndex;
    if (stepIndex > present) return 0;
    const saved = this.#history.get(stepIndex - 1);
    if (saved === undefined) throw new Error(`the input for step ${stepIndex} is too late`);
    this.loop.rollBack(saved.loop, () => {
      this.#player = { ...saved.player };
      this.#schedule.restore(saved.schedule);
    });
    return present - saved.loop.stepIndex;
  }

  #simulate({ index, dt }: Step): void {
    if (this.#dashes.has(index)) {
      this.#player.speed = 10;
      this.#schedule.after('dash ends', ms(90));
    }
    this.#player.x += this.#player.speed * dt;
    this.#history.set(index, {
      player: { ...this.#player },
      loop: this.loop.snapshot(),
      schedule: this.#schedule.snapshot(),
    });
    this.#history.delete(index - LONGEST_ROLLBACK - 1);
  }
}

/** The dash arrives after step `arrival`, or never. */
function play(name: string, arrival?: number): void {
  const clock = new ManualClock();
  const game = new Game(clock);
  const playTo = (step: number): void => clock.advance(RATE.timeOf(step).sub(clock.now()));
  let again = 0;
  game.loop.start();
  if (arrival !== undefined) {
    playTo(arrival);
    again = game.receiveDash(DASH_STEP);
  }
  playTo(LAST_STEP);
  console.log(`${name}: x = ${game.position}, with ${again} steps run again`);
}

play('no dash');
play('in time', DASH_STEP - 1);
play('late', DASH_STEP - 1 + LONGEST_ROLLBACK);
