import { describe, expect, it } from 'vitest';
import { inSteps, SimulatedMachine } from './simulated-machine.ts';

const steady = (timeNs) => timeNs;
const probe = (...args) => new SimulatedMachine().probe(...args);

describe('the step', () => {
  it('is near 42 ns for a 1 GHz source that moves by 41 or 42', async () => {
    const result = await probe('monotonic', inSteps(1000 / 24), { readNs: 25, durationNs: 10e6 });
    expect(result.resolutionNs).toBeCloseTo(41.67, 1);
    expect(result).toMatchObject({
      nominalResolutionNs: 1,
      resolutionLimitedByReads: false,
      verdict: 'good',
    });
  });

  it('is only a bound when the source moves between any two reads, and says so', async () => {
    const result = await probe('monotonic', steady);
    expect(result).toMatchObject({
      resolutionLimitedByReads: true,
      readCostNs: expect.closeTo(200, 0),
    });
    expect(result.resolutionNs / result.readCostNs).toBeCloseTo(1, 1);
    expect(result.reasons[0]).toMatch(/or less \(reads are too slow/);
  });

  it('is 15.6 ms for a millisecond counter that moves by 15 or 16', async () => {
    const countAt = (timeNs) => inSteps(15.625e6)(timeNs) / 1e6;
    const settings = { frequency: 1000, readNs: 2000, durationNs: 1e9 };
    const result = await probe('tickcount64', countAt, settings);
    expect(result.resolutionNs / 1e6).toBeCloseTo(15.625, 1);
    expect(result.verdict).toBe('coarse');
  });

  it('is missing from a source that never moves, which is given 2.5 s', async () => {
    const machine = new SimulatedMachine();
    expect(await machine.probe('monotonic', () => 7, { readNs: 5000 })).toMatchObject({
      verdict: 'stuck',
      reasons: ['did not move in 2.5 s'],
      resolutionNs: null,
      driftPpm: null,
    });
    expect(machine.timeNs / 1e9).toBeCloseTo(2.5, 1);
  });

  it('is waited for in a source that counts seconds', async () => {
    const result = await probe('time', (timeNs) => timeNs / 1e9, { frequency: 1, readNs: 5000 });
    expect(result).toMatchObject({ verdict: 'coarse', resolutionNs: 1e9, wallClock: true });
    expect(result.staircase.valueNs).toEqual([0, 1e9, 2e9]);
  });

  it('is drawn as a staircase with no step missed', async () => {
    const { staircase } = await probe('monotonic-coarse', inSteps(4e6), { readNs: 1000 });
    expect(staircase.valueNs).toEqual([0, 4e6, 8e6, 12e6, 16e6, 20e6, 24e6]);
    expect(staircase.atNs.map((atNs) => Math.round(atNs / 1e5) * 1e5)).toEqual(staircase.valueNs);
  });
});

describe("timeGetTime's step without timeBeginPeriod", () => {
  function onWindows(otherHolders) {
    const machine = new SimulatedMachine();
    const countAt = (timeNs) => inSteps(machine.open.size > 0 ? 1e6 : 16e6)(timeNs) / 1e6;
    const source = machine.source('timegettime', countAt, { frequency: 1000, readNs: 2000 });
    machine.addon = {
      timerResolutionHolders: () => otherHolders,
      openSource() {
        const cells = new BigInt64Array(3);
        const readRaw = () => cells.set([source.count()], 1);
        return { slot: cells.buffer, readRaw, frequency: 1000, close() {} };
      },
    };
    return machine.probeAll([source]);
  }

  it('is measured before the source is opened', async () => {
    expect(await onWindows(0)).toMatchObject([{ resolutionNs: 1e6, unraisedResolutionNs: 16e6 }]);
  });

  it('is unknown while something else holds the resolution', async () => {
    expect(await onWindows(1)).toMatchObject([{ resolutionNs: 1e6, unraisedResolutionNs: null }]);
  });
});

describe('backward steps', () => {
  it('counts one in a 10 MHz counter that reads 1000, 999, 1001', async () => {
    const machine = new SimulatedMachine();
    const source = machine.source('qpc', (timeNs) => 1001 + timeNs / 100, { frequency: 1e7 });
    const opening = [1000n, 999n, 1001n];
    const count = () => opening.shift() ?? source.count();
    expect(await machine.probeAll([{ ...source, count }])).toMatchObject([
      {
        backwardSteps: 1,
        longestBackwardStepNs: 100,
        verdict: 'unsafe',
        reasons: ['went back once, by 100 ns'],
      },
    ]);
  });

  it.each([
    ['that is timed by the same call', (source) => source],
    ['whose timed call hides them', (source, steadily) => ({ ...source, read: steadily.read })],
  ])('are found once in 100,000 reads of a counter %s', async (_, subjectOf) => {
    const machine = new SimulatedMachine();
    let reads = 0;
    const shaky = (timeNs) => timeNs - (++reads % 100_000 === 0 ? 1e6 : 0);
    const [source, steadily] = [shaky, steady].map((countAt) =>
      machine.source('monotonic', countAt, { readNs: 50 }),
    );
    const [result] = await machine.probeAll([subjectOf(source, steadily)]);
    expect(result).toMatchObject({
      verdict: 'unsafe',
      backwardSteps: Math.floor(reads / 100_000),
    });
    // All but the first, which has none before it, and the one for the time until it wraps.
    expect(reads - result.reads).toBeLessThanOrEqual(2);
  });

  it('are seen between visits too', async () => {
    const result = await probe('realtime', (timeNs) => timeNs - (timeNs > 50e6 ? 60e9 : 0));
    expect(result).toMatchObject({ backwardSteps: 1, verdict: 'unsafe' });
    expect(result.reasons).toContain('went back once, by 60 s');
  });

  it('make a clock that only runs backwards unsafe, not stuck', async () => {
    const result = await probe('monotonic', (timeNs) => -timeNs, { readNs: 5000 });
    expect(result.verdict).toBe('unsafe');
    expect(result.reasons[0]).toMatch(/^went back \d+ times, by up to/);
  });
});

describe('drift', () => {
  it.each([0, 100, -500])('of %d ppm is found, and is no fault', async (ppm) => {
    const result = await probe('monotonic-raw', (timeNs) => timeNs * (1 + ppm / 1e6));
    expect(Math.abs(result.driftPpm - ppm)).toBeLessThan(result.driftUncertaintyPpm);
    expect(result.driftUncertaintyPpm).toBeLessThan(10);
    expect(result.verdict).toBe('good');
  });

  it('of 5% is unsafe', async () => {
    expect(await probe('monotonic', (timeNs) => timeNs * 1.05)).toMatchObject({
      verdict: 'unsafe',
      reasons: ['runs 5% faster than the reference'],
    });
  });

  it('is told from a coarse source whose updates were held up', async () => {
    const tick = inSteps(1e6);
    const heldUp = await probe('tickcount', (timeNs) => tick(Math.min(timeNs, 5e6)));
    const slow = await probe('tickcount', (timeNs) => tick(timeNs / 2), { durationNs: 1e9 });
    expect([heldUp.verdict, slow.verdict]).toEqual(['coarse', 'unsafe']);
  });

  it('does not explain away a leap forward', async () => {
    const result = await probe('monotonic', (timeNs) => timeNs + (timeNs > 90e6 ? 1e9 : 0));
    expect(result.verdict).toBe('unsafe');
    expect(result.reasons.join()).toMatch(/jumped or stalled/);
  });
});

describe.each([
  ['a machine that keeps stalling', { stalls: true }],
  ['a reference that moves in steps of 100 µs', { referenceStepNs: 1e5 }],
  ['both', { stalls: true, referenceStepNs: 1e5 }],
])('with %s', (_, conditions) => {
  it.each([10e6, 300e6])('healthy sources keep their verdicts over %d ns', async (durationNs) => {
    const machine = new SimulatedMachine(conditions).withCores([0, 0]);
    const results = await machine.probeAll(
      [
        machine.source('tsc', steady),
        machine.source('gettimeofday', inSteps(1000)),
        machine.source('monotonic-coarse', inSteps(4e6)),
        machine.source('tickcount', inSteps(15.625e6)),
      ],
      { durationNs },
    );
    expect(results.map(({ verdict }) => verdict)).toEqual(['good', 'good', 'coarse', 'coarse']);
    for (const { name, driftPpm, driftUncertaintyPpm, readCostNs } of results) {
      expect(Math.abs(driftPpm), name).toBeLessThan(driftUncertaintyPpm);
      expect(Math.abs(readCostNs - 200), name).toBeLessThan(10);
    }
    expect(JSON.parse(JSON.stringify(results))).toStrictEqual(results);
  });
});

describe('the CPU counter', () => {
  it('is unsafe when it is 1.6 s apart between two cores', async () => {
    const result = await new SimulatedMachine().withCores([0, 0, -1.6e9]).probe('tsc', steady);
    expect(result).toMatchObject({ verdict: 'unsafe', counter: { cores: 3, coreSkewNs: 1.6e9 } });
    expect(result.reasons[0]).toBe('differs by 1.6 s between cores');
  });

  it('is unsafe when its rate changes under load', async () => {
    const machine = new SimulatedMachine();
    const result = await machine.probe('tsc', (timeNs) => timeNs - machine.idleNs / 2);
    expect(result.verdict).toBe('unsafe');
    expect(result.reasons).toContainEqual(expect.stringMatching(/^runs 50% faster under load/));
  });

  it('agrees between cores even if its frequency is known only roughly', async () => {
    const result = await new SimulatedMachine().withCores([0, 0], 1.0005).probe('tsc', steady);
    expect(result).toMatchObject({ verdict: 'good', counter: { cores: 2, coreSkewNs: 0 } });
  });

  it.each([
    [[], 0],
    [[0], 1],
    [[0, null], 1],
  ])('is not compared without two cores to pin to: %j', async (leads, cores) => {
    const result = await new SimulatedMachine().withCores(leads).probe('tsc', steady);
    expect(result).toMatchObject({ verdict: 'good', counter: { cores, coreSkewNs: null } });
  });
});

describe('a run', () => {
  it('tells how long a 32-bit counter has left, also after a wrap', async () => {
    const countAt = (timeNs) => 2 * 2 ** 32 - 60_000 + timeNs / 1e6;
    const result = await probe('tickcount', countAt, { frequency: 1000 });
    expect(result.wrapsInSeconds).toBeCloseTo(59.9, 1);
    expect((await probe('monotonic', steady)).wrapsInSeconds).toBeNull();
  });

  it('shares its duration among the sources, yields often, and reports rising progress', async () => {
    const machine = new SimulatedMachine();
    const progress = [];
    await machine.probeAll([machine.source('tsc', steady), machine.source('date', inSteps(4e6))], {
      durationNs: 1e9,
      onProgress: (fraction) => progress.push(fraction),
    });
    expect(machine.timeNs / 1e9).toBeCloseTo(1, 1);
    expect(machine.longestHoldNs).toBeLessThan(3e6);
    expect(progress).toEqual([...progress].sort((a, b) => a - b));
    expect(progress.indexOf(1)).toBe(progress.length - 1);
  });

  it('keeps the series short however long it is', async () => {
    const { offsets } = await probe('monotonic', steady, { durationNs: 20e9, readNs: 5000 });
    expect(offsets.atNs.length).toBeLessThanOrEqual(102);
    expect(offsets.atNs.at(-1) / 1e9).toBeCloseTo(20, 1);
  });

  it('closes its sources when it fails', async () => {
    const machine = new SimulatedMachine();
    const onProgress = () => {
      throw new Error(`${machine.open.size} open`);
    };
    await expect(machine.probe('monotonic', steady, { onProgress })).rejects.toThrow('1 open');
    expect(machine.open.size).toBe(0);
  });
});
