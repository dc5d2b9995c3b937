import { expect, it } from 'vitest';
import { measurePacing } from '../../../src/cli/pacing/measure.ts';
import { pacingMethods } from '../../../src/cli/pacing/methods.ts';
import { every, hz, ManualClock, ms, seconds } from '../../../src/index.ts';

/** Like Node's timers, this `setInterval` drops the fraction of a millisecond. */
async function pace({ rate = hz(60), durationNs = 4e9, disturb = () => {} } = {}) {
  const clock = new ManualClock();
  const timers = {
    setInterval: (callback, delayMs) => every(ms(Math.floor(delayMs)), callback, { clock }),
    clearInterval: (ticker) => ticker.stop(),
  };
  const turns = [];
  const methods = pacingMethods(clock, timers).map(({ name, start }) => ({
    name,
    start(...args) {
      turns.push(name);
      return start(...args);
    },
  }));
  let tookSeconds;
  const cpuNs = () => Number(clock.now().ticks) / 4;
  const pending = measurePacing(methods, { rate, durationNs, cpuNs, onProgress() {} });
  void pending.then(() => {
    tookSeconds = clock.now().toSeconds();
  });
  disturb(clock);
  await clock.advanceAsync(seconds(60));
  return { results: await pending, turns, tookSeconds };
}

it('finds punctual tickers on time, at their rate, within the duration', async () => {
  const { results, tookSeconds } = await pace();
  expect(results.slice(1)).toMatchObject(
    ['eco', 'balanced', 'exact'].map((name) => ({
      name,
      heldHz: 60,
      worstLateNs: 0,
      cpuPercent: 25,
    })),
  );
  expect(tookSeconds).toBeCloseTo(4, 1);
});

it("does not add up setInterval's errors, which show in its rate", async () => {
  const [interval] = (await pace()).results;
  expect(interval).toMatchObject({ heldHz: 62.5, medianLateNs: 666_667, worstLateNs: 666_667 });
});

it('interleaves the methods in a shifting order', async () => {
  expect((await pace()).turns.join(' ')).toBe(
    'setInterval eco balanced exact eco balanced exact setInterval',
  );
});

it('counts lateness from the oldest beat that a stall skipped', async () => {
  const disturb = (clock) => clock.wakeAt(ms(701), () => clock.jump(ms(54)));
  const [, eco] = (await pace({ rate: hz(100), disturb })).results;
  expect(eco).toMatchObject({ medianLateNs: 0, worstLateNs: 45e6 });
  expect(eco.heldHz).toBeCloseTo((94 / 98) * 100, 2);
  expect(eco.latePercentilesNs).toHaveLength(101);
});

it('times one call of each method at the slowest rate', async () => {
  const { results, tookSeconds } = await pace({ rate: hz(1), durationNs: 8e9 });
  expect(results.map(({ calls, heldHz }) => [calls, heldHz])).toEqual(Array(4).fill([1, 1]));
  expect(tookSeconds).toBe(8);
});
