import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Deadline, DeadlineQueue } from '../../../src/clock/deadline-queue.ts';

// Past 2^53 neighbouring ticks share a key, so the order has to come from the entries.
it.each([0n, 2n ** 62n])('agrees with a sorted list from %s on, whatever is removed', (base) => {
  const moves = fc.array(fc.tuple(fc.nat(2), fc.nat(30)), { size: 'large' });
  const property = fc.property(moves, (plan) => {
    const queue = new DeadlineQueue();
    const sorted = [];
    for (const [kind, value] of plan) {
      if (kind > 0) {
        sorted.push(new Deadline(base + BigInt(value)));
        queue.add(sorted.at(-1));
        sorted.sort((a, b) => Number(a.ticks - b.ticks));
      } else {
        for (const removed of sorted.splice(value, 1)) queue.remove(removed);
      }
      expect(queue.first).toBe(sorted[0]);
    }
    for (const entry of sorted) {
      expect([queue.first, queue.firstKey]).toEqual([entry, Number(entry.ticks)]);
      queue.remove(entry);
      queue.remove(entry);
    }
    expect([queue.first, queue.firstKey]).toEqual([undefined, Infinity]);
  });
  fc.assert(property, { numRuns: 30 });
});
