import { expect, it } from 'vitest';
import { GameTime, hz, ManualClock, ms, seconds, Timer } from '../../../src/index.ts';
import { CountingClock, rig } from './rig.ts';

/** Calls back only on the beats of a coarse system timer. */
function coarseClock(grain: GameTime) {
  const clock = new ManualClock();
  const wakeAt = clock.wakeAt.bind(clock);
  clock.wakeAt = (deadline, callback) =>
    wakeAt(grain.mul((deadline.ticks + grain.ticks - 1n) / grain.ticks), callback);
  return clock;
}

it('runs 1,000 steps of 100 Hz in 10 s of wake-ups 15.625 ms apart', () => {
  const { clock, loop, steps } = rig({ clock: coarseClock(ms(15.625)), fixedStep: hz(100) });
  loop.start();
  clock.advance(seconds(10));
  expect(steps).toHaveLength(1000);
});

it('runs one step in every frame when wake-ups are late', () => {
  const { clock, loop, frames } = rig({ clock: coarseClock(ms(1)) });
  loop.start();
  clock.advance(seconds(10));
  expect(frames.slice(1).map((frame) => frame.steps)).toEqual(Array(600).fill(1));
});

it.each([0, 5, 17, 40, 49.999999])(
  'runs one step in every frame after a pause that began at %d ms',
  (startMs) => {
    const { clock, loop, frames } = rig();
    loop.start();
    clock.advance(ms(startMs));
    loop.pause();
    clock.advance(ms(103));
    loop.resume();
    frames.length = 0;
    clock.advance(seconds(2));
    expect(frames.length).toBeGreaterThanOrEqual(120);
    expect(frames.filter((frame) => frame.steps !== 1)).toEqual([]);
  },
);

it('finds the steps again after slow motion', () => {
  const { clock, loop, frames } = rig({ timeScale: 0.37 });
  loop.start();
  clock.advance(ms(110));
  loop.timeScale = 1;
  clock.advance(ms(20));
  frames.length = 0;
  clock.advance(seconds(1));
  expect(frames.map(({ steps, alpha }) => [steps, alpha])).toEqual(Array(60).fill([1, 0]));
});

it.each([
  [144, hz(144)],
  [59.94, hz(59.94)],
  [hz(30000, 1001), hz(30000, 1001)],
])('puts frames on the beats of a targetFps of %s, whatever they take', (targetFps, rate) => {
  const times: GameTime[] = [];
  const { clock, loop } = rig({
    targetFps,
    update() {
      times.push(clock.now());
      clock.jump(ms(3));
    },
  });
  loop.start();
  clock.advance(seconds(5));
  expect(times.length).toBeGreaterThan(100);
  expect(times).toEqual(times.map((_, beat) => rate.timeOf(beat)));
});

it('passes over the beats of a stall', () => {
  const { clock, loop, frames } = rig({ targetFps: 100 });
  loop.start();
  clock.jump(ms(35));
  clock.advance(ms(15));
  expect(frames.map((frame) => frame.time)).toEqual([0, 35, 40, 50].map(ms));
});

it('does not sit out a long wait once the rate has changed', () => {
  const { clock, loop, frames } = rig({ targetFps: 0.1 });
  loop.start();
  clock.advance(ms(5));
  loop.targetFps = 100;
  clock.advance(ms(20));
  expect(frames.map((frame) => frame.time)).toEqual([0, 10, 20].map(ms));
});

it('keeps its beats when settings are written between frames', () => {
  const { clock, loop, frames } = rig({ targetFps: 60 });
  loop.start();
  for (let count = 0; count < 1000; count++) {
    Object.assign(loop, { targetFps: 60, timeScale: 1 + count / 7 });
    clock.advance(ms(1));
  }
  expect(frames).toHaveLength(61);
});

it('passes its precision to the clock, and keeps one wake-up', () => {
  const { clock, loop } = rig({ clock: new CountingClock(), precision: 'eco' });
  loop.start();
  loop.precision = 'exact';
  expect(clock.precisions).toEqual(['eco', 'exact']);
  expect(clock.pending.size).toBe(1);
});

it('runs on a timer', () => {
  const clock = new ManualClock();
  const timer = new Timer({ clock, scale: 0.5 });
  const { loop, steps } = rig({ clock: timer, fixedStep: ms(10) });
  timer.update();
  loop.start();
  clock.advance(ms(100));
  timer.update();
  expect(steps).toHaveLength(5);
});

it('stops waking at the end of the clock', () => {
  const { clock, loop, frames } = rig({ fixedStep: ms(10) });
  clock.jump(GameTime.MAX_VALUE.sub(ms(25)));
  loop.start();
  clock.advance(ms(25));
  expect(frames).toHaveLength(3);
});

it.each([{}, { targetFps: 100 }])('goes on when its clock is set back, with %o', (options) => {
  const { clock, loop, steps } = rig({ fixedStep: ms(10), ...options });
  loop.start();
  clock.advance(ms(50));
  clock.jump(seconds(-60));
  clock.advance(ms(50));
  expect(steps).toHaveLength(10);
});

it('goes on when a callback sets its clock back', () => {
  const update = ({ index }) => void (index === 3 && clock.jump(seconds(-1)));
  const { clock, loop, steps } = rig({ fixedStep: ms(10), update });
  loop.start();
  clock.advance(ms(20));
  expect(steps).toHaveLength(102);
});

it('goes on when the loop whose gameClock it runs on is rewound', () => {
  const outer = rig({ fixedStep: ms(10) }).loop;
  const { loop, steps } = rig({ clock: outer.gameClock, fixedStep: ms(10) });
  outer.seek(6000);
  loop.start();
  outer.seek(0);
  outer.step(5);
  expect(steps).toHaveLength(5);
});

it('drops nothing of a long wait when the rate is raised, and of later stalls as ever', () => {
  const { clock, loop, overruns } = rig({ targetFps: 1 });
  loop.start();
  clock.advance(ms(900));
  loop.targetFps = 60;
  clock.advance(ms(100));
  expect([overruns, loop.gameTime]).toEqual([[], seconds(1)]);
  clock.jump(ms(900));
  expect(overruns).toEqual([ms(650)]);
});

it('leaves a wake-up that is due where it is when a setting is written', () => {
  const { clock, loop, frames } = rig({ clock: new CountingClock(), fixedStep: ms(10) });
  let writes = 0;
  const write = () => {
    if (frames.length < 2 && writes < 100) clock.wakeAt(ms(10), write);
    loop.precision = ++writes % 2 ? 'eco' : 'exact';
  };
  clock.wakeAt(ms(10), write);
  loop.start();
  clock.advance(ms(10));
  expect([frames.length, writes]).toEqual([2, 2]);
});
