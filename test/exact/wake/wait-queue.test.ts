import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Queued, WaitQueue } from '../../../src/wake/wait-queue.ts';

it('agrees with a sorted list, whatever periods are hinted and whatever is removed', () => {
  const moves = fc.array(fc.tuple(fc.nat(3), fc.nat(12), fc.nat(3)), {
    minLength: 60,
    maxLength: 200,
  });
  const property = fc.property(moves, (plan) => {
    const queue = new WaitQueue();
    const sorted = [];
    plan.forEach(([kind, value, periodUs], move) => {
      if (kind > 0) {
        sorted.push(new Queued(BigInt(move + value)));
        queue.add(sorted.at(-1), periodUs);
        sorted.sort((a, b) => Number(a.ticks - b.ticks));
      } else if (value === 0 && sorted.length > 0) {
        const taken = [];
        queue.takeRun(move, taken);
        expect(taken.map(({ order }) => order)).toEqual(
          sorted.splice(0, taken.length).map(({ order }) => order),
        );
        expect(taken.slice(1).every(({ ticks }) => ticks < move)).toBe(true);
      } else {
        for (const removed of sorted.splice((value * periodUs) % 20, 1)) queue.remove(removed);
      }
      expect(queue.first).toBe(sorted[0]);
    });
    const near = sorted.filter(({ ticks }) => ticks <= 50n);
    expect(queue.surveyUpTo(50.5e-6)).toEqual({
      count: near.length,
      latestMs: Number(near.at(-1)?.ticks ?? -Infinity) / 1e6,
    });
    for (const entry of sorted) {
      expect(queue.first).toBe(entry);
      queue.remove(entry);
    }
    expect([queue.size, queue.firstMs]).toEqual([0, Infinity]);
  });
  fc.assert(property, { numRuns: 50 });
});
