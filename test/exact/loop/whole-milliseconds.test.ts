// Firefox and WebKit give a page its time in whole milliseconds, so a 60 Hz screen shows as
// intervals of 16 and 17 ms.

import { describe, expect, it } from 'vitest';
import { hz, ManualClock, ms } from '../../../src/index.ts';
import { rig } from './rig.ts';

const SPAN_S = 20;
/** The screen has to be measured first. */
const SETTLING_S = 1;
/** How long after a refresh the loop starts. */
const PHASES_MS = [0, 0.5, 2.2, 4.7, 6.3];

/** Each starts a loop, and returns it with the way to tell it of a refresh. */
const DRIVES = {
  'start()'(options) {
    let waiting;
    const screen = { request: (callback) => (waiting = callback), cancel() {} };
    const parts = rig({ ...options, screen });
    parts.loop.start();
    return { ...parts, refresh: (timestampMs) => waiting(timestampMs) };
  },
  'frame({ at })'(options) {
    const parts = rig(options);
    // A host's first frame comes at a refresh too.
    return { ...parts, refresh: (timestampMs) => parts.loop.frame({ at: ms(timestampMs) }) };
  },
};

function play(drive, screenHz, phaseMs, smoothing) {
  const clock = new ManualClock();
  const { loop, frames, refresh } = drive({ clock, fixedStep: hz(60), smoothing });
  let gapMs = 0;
  for (let beat = 1; beat <= screenHz * SPAN_S; beat++) {
    const timestampMs = Math.floor((beat * 1000) / screenHz - phaseMs);
    clock.jump(ms(timestampMs).sub(clock.now()));
    refresh(timestampMs);
    gapMs = Math.max(gapMs, Math.abs(loop.gameTime.sub(loop.realTime).toMilliseconds()));
  }
  return { frames: frames.slice(screenHz * SETTLING_S), gapMs };
}

/** How many steps come another number of frames after the last than the two rates call for. */
function unevenSteps(frames, screenHz) {
  const framesPerStep = screenHz / 60;
  const even = [Math.floor(framesPerStep + 0.01), Math.ceil(framesPerStep - 0.01)];
  const stepFrames = frames.flatMap(({ steps }, frame) => Array(steps).fill(frame));
  return stepFrames.slice(1).filter((frame, at) => !even.includes(frame - stepFrames[at])).length;
}

describe.each(Object.entries(DRIVES))('under %s, with whole milliseconds', (_, drive) => {
  it.each([59.94, 60, 120, 144])("'vsync' gives even steps on a %d Hz screen", (screenHz) => {
    // At 59.94 Hz a second holds 0.06 steps more than refreshes, and they have to run somewhere.
    const extraSteps = Math.ceil(Math.max(60 - screenHz, 0) * SPAN_S);
    for (const phaseMs of PHASES_MS) {
      const { frames, gapMs } = play(drive, screenHz, phaseMs, 'vsync');
      const errors = frames.map(({ dt }) => Math.abs(dt * screenHz - 1));
      // A step that lies right between two frames may change sides once.
      expect(unevenSteps(frames, screenHz)).toBeLessThanOrEqual(extraSteps + 1);
      expect(Math.max(...errors)).toBeLessThan(0.005);
      expect(gapMs).toBeLessThan(1000 / screenHz);
    }
  });

  it('steps are uneven without it', () => {
    const counts = PHASES_MS.map((phaseMs) =>
      unevenSteps(play(drive, 60, phaseMs, 'none').frames, 60),
    );
    expect(Math.max(...counts)).toBeGreaterThan((60 * SPAN_S) / 4);
  });
});
