import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Wait } from '../../../src/clock/wait.ts';
import { WaitQueue } from '../../../src/clock/wait-queue.ts';

// Past 2^53 neighbouring ticks are one number, so the order has to come from the bigints.
it.each([0n, 2n ** 62n])('agrees with a sorted list from %s on, whatever is removed', (base) => {
  const moves = fc.array(fc.tuple(fc.nat(4), fc.nat(30)), { minLength: 40, maxLength: 200 });
  const property = fc.property(moves, fc.boolean(), (plan, rising) => {
    const queue = new WaitQueue();
    const owner = { enqueue: (wait) => queue.add(wait) };
    const sorted = [];
    plan.forEach(([kind, value], move) => {
      if (kind === 0) {
        for (const removed of sorted.splice(value, 1)) removed.cancel();
      } else if (kind === 1) {
        sorted[value]?.unref();
      } else {
        const wait = (kind === 2 && sorted.shift()) || new Wait(owner, () => {}, undefined);
        wait.set(base + BigInt(rising ? move + (value % 3) : value), 'eco');
        sorted.push(wait);
        sorted.sort((a, b) => Number(a.ticks - b.ticks));
      }
      expect(queue.first === sorted[0]).toBe(true);
    });
    const near = sorted.filter(({ ticks }) => ticks <= base + 25n);
    expect(queue.surveyUpTo(base + 25n)).toEqual({
      count: near.length,
      latestTicks: near.at(-1)?.ticks ?? base + 25n,
    });
    expect(queue.refCount).toBe(sorted.filter(({ refed }) => refed).length);
    for (const wait of sorted) {
      expect(queue.first === wait).toBe(true);
      wait.cancel();
      wait.cancel();
    }
    expect([queue.first, queue.size, queue.refCount]).toEqual([undefined, 0, 0]);
  });
  fc.assert(property, { numRuns: 50 });
});
