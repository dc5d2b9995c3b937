// Runs the samples of the guide as they stand, on a ManualClock and a simulated audio device.

import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { expect, it } from 'vitest';
import * as tickwright from '../../../src/index.ts';

const { ManualClock, MediaClock, ms, seconds } = tickwright;
const guide = readFileSync('docs/guides/music.md', 'utf8');
const [program, looping, calibrating] = [...guide.matchAll(/^```ts\r?\n(.*?)^```/gms)].map(
  ([, code]) => transformSync(code, { loader: 'ts', format: 'cjs' }).code,
);

/** Returns the sample's exports. */
function run(sample, clock, globals) {
  class OnManualClock extends MediaClock {
    constructor(options) {
      super({ ...options, clock });
    }
  }
  const module = {};
  const scope = {
    ...globals,
    module,
    require: () => ({ ...tickwright, MediaClock: OnManualClock }),
  };
  new Function(...Object.keys(scope), sample)(...Object.values(scope));
  return module.exports;
}

const inBlocks = (timeMs, blockMs) => Math.floor(timeMs / blockMs) * blockMs;

function playProgram(sample = program) {
  const clock = new ManualClock();
  const heardSeconds = () => inBlocks(clock.now().toMilliseconds(), 10) / 1000;
  const listeners = {};
  const clicks = [];
  const logged = [];
  run(sample, clock, {
    addEventListener: (type, listener) => Object.assign(listeners, { [type]: listener }),
    console: { log: (line) => logged.push(line) },
    AudioContext: class {
      getOutputTimestamp = () => ({ contextTime: heardSeconds() });
    },
    OscillatorNode: function OscillatorNode(_, { frequency }) {
      const start = (at) => clicks.push({ at, frequency, leadSeconds: at - heardSeconds() });
      return { start, connect() {}, stop() {} };
    },
  });
  listeners.click();
  return { clock, clicks, logged, press: (timeStamp) => listeners.keydown({ timeStamp }) };
}

it('counts in four, and speeds up after two bars', () => {
  const { clock, clicks } = playProgram();
  clock.advance(seconds(7.5));
  expect(clicks.map(({ at }) => Math.round(at * 1000))).toEqual([
    ...[1000, 1500, 2000, 2500],
    ...[3000, 3500, 4000, 4500, 5000, 5500, 6000, 6500],
    ...[7000, 7333, 7667, 8000],
  ]);
  expect(clicks.findLastIndex(({ frequency }) => frequency === 1320)).toBe(3);
  expect(Math.min(...clicks.map(({ leadSeconds }) => leadSeconds))).toBeGreaterThan(0.6);
});

it('scores a press by its time stamp, at either tempo', () => {
  const { clock, logged, press } = playProgram();
  for (const pressedMs of [4040, 7975]) {
    clock.advance(ms(pressedMs + 30).sub(clock.now()));
    press(pressedMs);
  }
  const [first, second] = logged.map((line) => line.match(/-?\d+/g).map(Number));
  expect(first).toEqual([2, expect.closeTo(40, -0.8)]);
  expect(second).toEqual([11, expect.closeTo(-25, -0.8)]);
});

it("loses no click in a stall, which it would without 'burst'", () => {
  const clicksThroughStall = (sample) => {
    const { clock, clicks } = playProgram(sample);
    clock.advance(ms(3950));
    clock.jump(ms(600));
    clock.advance(ms(600));
    return clicks.map(({ at }) => at);
  };
  expect(clicksThroughStall(program).slice(-4)).toEqual([4.5, 5, 5.5, 6]);
  expect(clicksThroughStall(program.replace('burst', 'skip'))).not.toContain(5);
});

function playLoop(blockMs) {
  const clock = new ManualClock();
  const song = { seekMs: 0 };
  const playedMs = () => clock.now().toMilliseconds() + song.seekMs;
  const [pulses, notes, errorsMs] = [[], [], []];
  run(looping, clock, {
    audio: {
      get currentTime() {
        return (inBlocks(playedMs(), blockMs) % 8000) / 1000;
      },
    },
    pulse(beat) {
      pulses.push(beat);
      errorsMs.push(Math.abs(((playedMs() + 250) % 500) - 250));
    },
    spawn: (key) => notes.push(Number(key.slice('note '.length))),
  });
  return { clock, song, pulses, notes, errorsMs };
}

const LAP = Array.from({ length: 16 }, (_, beat) => beat);

it.each([0.001, 3, 10, 21.333, 25, 92.88, 250])(
  'gives 16 beats and 16 notes in each of five laps, with blocks of %d ms',
  (blockMs) => {
    const { clock, pulses, notes, errorsMs } = playLoop(blockMs);
    clock.advance(ms(39_900));
    expect(pulses).toEqual([...LAP, ...LAP, ...LAP, ...LAP, ...LAP]);
    expect(notes).toEqual(pulses);
    expect(Math.max(...errorsMs)).toBeLessThan(blockMs + 18);
  },
);

it('goes on from the beat that a seek lands in', () => {
  const { clock, song, pulses, notes } = playLoop(10);
  clock.advance(ms(1200));
  song.seekMs = 5000;
  clock.advance(ms(1000));
  song.seekMs = 0;
  clock.advance(ms(500));
  expect(pulses).toEqual([0, 1, 2, 12, 13, 14, 4, 5]);
  expect(notes).toEqual(pulses);
});

it("finds a player's offset despite a slip, and takes it off later taps", () => {
  const clock = new ManualClock();
  const heard = new MediaClock({ clock, read: () => clock.now() });
  const { calibrate, positionOf } = run(calibrating, clock, { heard });
  const tapAt = (timeStamp) => {
    while (clock.now().lt(ms(timeStamp))) {
      clock.advance(ms(16));
      heard.now();
    }
    return { timeStamp };
  };
  for (const [beat, lateMs] of [70, 85, 80, -200, 75, 90, 80, 82].entries()) {
    calibrate(tapAt(600 * (beat + 1) + lateMs));
  }
  expect(positionOf(tapAt(6080)).toMilliseconds()).toBeCloseTo(6000);
});
