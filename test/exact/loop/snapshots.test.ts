import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { hz, ms, seconds } from '../../../src/index.ts';
import { rig, ticks } from './rig.ts';

const stored = JSON.parse(
  readFileSync(new URL('../../fixtures/loop-snapshot-v1.json', import.meta.url), 'utf8'),
);
const throughJson = (state) => JSON.parse(JSON.stringify(state));

it.each([
  {},
  { timeScale: 0.3, fixedStep: hz(59.94) },
  { smoothing: { average: 3 }, maxSteps: 1 },
  { captureStep: hz(144), timeScale: 1.7 },
])('goes on from a snapshot as the loop that ran on does, with %o', (options) => {
  const original = rig(options);
  for (const span of [17_000_003, 900_000_000, 5_000_002]) {
    original.loop.frame({ delta: ticks(span) });
  }
  const copy = rig(options);
  copy.loop.restore(throughJson(original.loop.snapshot()));
  original.steps.length = 0;
  for (let span = 1_000_001; span < 90_000_000; span += 3_000_007) {
    const delta = ticks(span);
    expect(copy.loop.frame({ delta })).toEqual(original.loop.frame({ delta }));
  }
  expect(copy.steps).toEqual(original.steps);
  expect(copy.loop.snapshot()).toEqual(original.loop.snapshot());
});

it('opens a stored snapshot of version 1, and writes the same', () => {
  const { loop, steps } = rig({ timeScale: 0.3, smoothing: { average: 2 } });
  loop.restore(stored);
  expect(loop.snapshot()).toEqual(stored);
  expect(loop.gameClock.now()).toEqual(ticks(78_000_000));
  expect(loop.unscaledClock.now()).toEqual(ticks(260_000_001));
  expect(loop.droppedTime).toEqual(ms(750));
  // (20.000003 + 29.999997) / 2 ms and half a tick, by 0.3, and 0.3 of a tick.
  expect(loop.frame({ delta: ticks(29_999_997) })).toMatchObject({ index: 3, time: ms(85.5) });
  expect(steps).toEqual([{ index: 5, time: hz(60).timeOf(5), dt: 1 / 60 }]);
});

it('counts on from the fixed time in a loop with another step and no smoothing', () => {
  const { loop, steps } = rig({ fixedStep: ms(20) });
  loop.restore(stored);
  loop.frame({ delta: ms(0) });
  expect(steps).toEqual([{ index: 5, time: hz(60).timeOf(4).add(ms(20)), dt: 0.02 }]);
  expect(loop.unscaledTime).toEqual(loop.realTime.sub(loop.droppedTime));
});

it('runs the steps that were owed when a snapshot was taken in one', () => {
  let state;
  const { loop } = rig({
    fixedStep: ms(10),
    fixedUpdate({ index }) {
      if (index === 2) state = loop.snapshot();
    },
  });
  loop.frame({ delta: ms(55) });
  const copy = rig({ fixedStep: ms(10) });
  copy.loop.restore(state);
  expect(copy.loop.frame().alpha).toBe(0.5);
  expect(copy.steps.map((step) => step.index)).toEqual([3, 4, 5]);
});

it('rewinds a running loop, whose waits keep their deadlines', () => {
  const { clock, loop } = rig({ fixedStep: ms(10) });
  const woke: unknown[] = [];
  const start = loop.snapshot();
  loop.gameClock.wakeAt(ms(100), () => woke.push(clock.now()));
  loop.start();
  clock.advance(ms(50));
  loop.restore(start);
  clock.advance(ms(200));
  expect(woke).toEqual([ms(150)]);
  expect(loop.gameTime).toEqual(ms(200));
});

const damage: [string, unknown][] = [
  ...Object.keys(stored).flatMap((key): [string, unknown][] =>
    [undefined, {}, 'x', Number.NaN, 1.5, -1, '9'.repeat(500)].map((value) => [key, value]),
  ),
  ['version', 2],
  ['gameTime', '-1'],
  ['gameTime', '9223372036854775808'],
  ['fixedTime', '78000001'],
  ['droppedTime', '9999999999'],
  ['stepIndex', 1e9],
  ['stepPhase', ['0', '1', '0']],
  ['stepPhase', ['50000000', '0', '0']],
  ['stepPhase', ['50000000', '3', '3']],
  ['capturePhase', ['50000000', '3']],
  ['scaleRemainder', '1.5'],
  ['smoothingOwed', '9999999999'],
  ['smoothingRecent', ['-1']],
  ['smoothingRecent', Array(2)],
  ['smoothingRecent', Array(1001).fill('0')],
];

it('refuses a damaged snapshot by the name of the field, and stays as it was', () => {
  const { loop } = rig();
  loop.frame({ delta: seconds(0.1) });
  const before = loop.snapshot();
  for (const [key, value] of damage) {
    expect(() => loop.restore({ ...stored, [key]: value })).toThrow(`snapshot.${key} must be`);
  }
  for (const state of [null, undefined, 1, JSON.stringify(stored)]) {
    expect(() => loop.restore(state as any)).toThrow(/snapshot must be an object.*JSON.parse/);
  }
  expect(loop.snapshot()).toEqual(before);
  expect(loop.gameClock.now()).toEqual(seconds(0.1));
});

it('gives equal state equal text, whatever scales led to it', () => {
  const { loop } = rig({ timeScale: 0.25 });
  loop.frame({ delta: ticks(2) });
  expect(loop.snapshot().scaleRemainder).toBe('0.5');
  loop.restore({ ...loop.snapshot(), scaleRemainder: '0.50' });
  expect(loop.snapshot().scaleRemainder).toBe('0.5');
});

const inStep = JSON.parse(
  readFileSync(new URL('../../fixtures/loop-snapshot-v1-in-a-step.json', import.meta.url), 'utf8'),
);

it('puts gameClock where it was in the step of a stored snapshot', () => {
  const { loop } = rig({ fixedStep: ms(10) });
  loop.restore(inStep);
  expect([loop.gameClock.now(), loop.gameTime, loop.snapshot()]).toEqual([ms(20), ms(55), inStep]);
  loop.restore({ ...inStep, gameClockTime: undefined });
  expect(loop.gameClock.now()).toEqual(ms(55));
  for (const gameClockTime of [null, 5, '19999999', '55000001']) {
    expect(() => loop.restore({ ...inStep, gameClockTime })).toThrow('snapshot.gameClockTime');
  }
});

it('keeps the steps of such a snapshot at their times under maxSteps', () => {
  const { loop, steps } = rig({ fixedStep: ms(10), maxSteps: 1 });
  loop.restore(inStep);
  expect(loop.frame().dt).toBe(0);
  expect(steps).toMatchObject([{ index: 3, time: ms(30) }]);
});
