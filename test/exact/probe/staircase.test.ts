import { expect, it } from 'vitest';
import { inSteps, SimulatedMachine } from './simulated-machine.ts';

const stairsOf = (values) => values.slice(1).map((value, at) => value - values[at]);

it("gives a fine source stairs of one read each, without the reference's cost", async () => {
  const machine = new SimulatedMachine();
  const source = machine.source('tsc-synced', (timeNs) => timeNs, { readNs: 60 });
  const nowMs = () => {
    machine.timeNs += 15;
    return machine.timeNs / 1e6;
  };
  const [result] = await machine.probeAll([{ ...source, read: nowMs }], { durationNs: 10e6 });
  expect(result.readCostNs).toBeCloseTo(15, 0);
  expect(stairsOf(result.staircase.valueNs)).toEqual(Array(6).fill(15));
  expect(stairsOf(result.staircase.atNs)).toEqual(Array(6).fill(15));
});

it('reads the counter of a wall clock, whose milliseconds are too large to be exact', async () => {
  const machine = new SimulatedMachine();
  const source = machine.source('realtime', (timeNs) => timeNs, { readNs: 60 });
  const read = () => 1.7e12 + Number(source.count()) / 1e6;
  const [result] = await machine.probeAll([{ ...source, read }], { durationNs: 10e6 });
  expect(stairsOf(result.staircase.valueNs)).toEqual(Array(6).fill(60));
});

it.each([100, 1000])('shows each step of %d ns', async (stepNs) => {
  const settings = { readNs: 25, durationNs: 10e6 };
  const { staircase } = await new SimulatedMachine().probe('monotonic', inSteps(stepNs), settings);
  expect(stairsOf(staircase.valueNs)).toEqual(Array(6).fill(stepNs));
  expect(staircase.atNs.at(-1) / staircase.valueNs.at(-1)).toBeCloseTo(1, 1);
});
