import assert from 'node:assert/strict';
import {
  every,
  GameLoop,
  GameTime,
  hz,
  ManualClock,
  PeriodicTimer,
  seconds,
  type Tick,
} from 'tickwright';
import { programTask, seededRandom } from '../task.ts';

const { quick, seed } = programTask();
const random = seededRandom(seed);
const rate = hz(59.94);
const DECADE = seconds(10 * 365.25 * 86_400);
const longestJumpNs = Number(DECADE.ticks) / (quick ? 10_000 : 500_000);

const clock = new ManualClock();
const loop = new GameLoop({ clock, fixedStep: rate, maxDelta: DECADE });
const timer = new PeriodicTimer({ clock, period: rate });
const counts = { steps: 0, beats: 0, events: 0 };
const onTick = ({ skipped }: Tick): void => {
  counts.beats += 1 + skipped;
};
every(rate, onTick, { clock });
loop.frame();
timer.update();

for (let ticks = 0n; ticks < DECADE.ticks; ) {
  const wanted = BigInt(Math.ceil(random() * longestJumpNs));
  const jump = wanted < DECADE.ticks - ticks ? wanted : DECADE.ticks - ticks;
  ticks += jump;
  clock.jump(GameTime.fromTicks(jump));
  counts.steps += loop.frame().steps;
  timer.update();
  counts.events += timer.events;

  const due = Number((ticks * 5994n) / 100_000_000_000n);
  assert.deepEqual(counts, { steps: due, beats: due, events: due });
  assert.deepEqual(
    [clock.now().ticks, loop.gameTime.ticks, timer.time.ticks],
    [ticks, ticks, ticks],
  );
}
assert.equal(counts.steps, 18_915_625_440);
console.log(counts);
