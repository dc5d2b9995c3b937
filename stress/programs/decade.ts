// Ten years in random jumps. The game is saved after each, and goes on in new objects.

import assert from 'node:assert/strict';
import {
  every,
  GameLoop,
  GameTime,
  hz,
  ManualClock,
  PeriodicTimer,
  Schedule,
  seconds,
  type Tick,
} from 'tickwright';
import { programTask, seededRandom, throughJson } from '../task.ts';

const { quick, seed } = programTask();
const random = seededRandom(seed);
const rate = hz(59.94);
/** Its period is no whole number of ticks. */
const sevenADay = hz(7, 86_400);
const DECADE = seconds(10 * 365.25 * 86_400);
const longestJumpNs = Number(DECADE.ticks) / (quick ? 5000 : 100_000);

const clock = new ManualClock();
const counts = { steps: 0, beats: 0, events: 0, waves: 0 };

class Game {
  readonly loop: GameLoop = new GameLoop({ clock, fixedStep: rate, maxDelta: DECADE });
  readonly timer: PeriodicTimer = new PeriodicTimer({ clock, period: rate });
  readonly schedule: Schedule = new Schedule({
    clock: this.loop.gameClock,
    onEvent: ({ due, count }): void => {
      const time = sevenADay.timeOf(++counts.waves);
      assert.deepEqual([count, due, this.loop.gameClock.now()], [counts.waves, time, time]);
    },
  });

  reloaded(): Game {
    const game = new Game();
    game.loop.restore(throughJson(this.loop.snapshot()));
    game.timer.restore(throughJson(this.timer.snapshot()));
    game.schedule.restore(throughJson(this.schedule.snapshot()));
    // A first frame takes no time.
    game.loop.frame();
    return game;
  }
}

const onTick = ({ skipped }: Tick): void => {
  counts.beats += 1 + skipped;
};
every(rate, onTick, { clock });
const follower = new GameLoop({ clock, fixedStep: rate, follow: { clock, scale: 0.3 } });
const seeker = new GameLoop({ clock, fixedStep: rate });
let game = new Game();
game.schedule.every('wave', sevenADay);
game.loop.frame();
game.timer.update();

for (let ticks = 0n; ticks < DECADE.ticks; ) {
  const wanted = BigInt(Math.ceil(random() * longestJumpNs));
  const jump = wanted < DECADE.ticks - ticks ? wanted : DECADE.ticks - ticks;
  ticks += jump;
  clock.jump(GameTime.fromTicks(jump));
  counts.steps += game.loop.frame().steps;
  // Before the timer's update, so that its snapshot holds time that it has not taken yet.
  game = game.reloaded();
  game.timer.update();
  counts.events += game.timer.events;

  const due = Number((ticks * 5994n) / 100_000_000_000n);
  const waves = Number((ticks * 7n) / 86_400_000_000_000n);
  assert.deepEqual(counts, { steps: due, beats: due, events: due, waves });
  assert.deepEqual([game.loop.gameTime.ticks, game.timer.time.ticks], [ticks, ticks]);

  follower.frame();
  const followed = (ticks * 3n) / 10n;
  assert.equal(follower.gameTime.ticks, followed);
  assert.equal(follower.stepIndex, Number((followed * 5994n) / 100_000_000_000n));
  seeker.seek(due);
  assert.deepEqual([seeker.stepIndex, seeker.fixedTime], [due, game.loop.fixedTime]);
}
assert.equal(counts.steps, 18_915_625_440);
console.log(counts);
