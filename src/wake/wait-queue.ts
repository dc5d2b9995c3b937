import { Deadline, DeadlineQueue } from '../clock/deadline-queue.ts';

/** With fewer entries than this, the heap alone is cheaper than keeping rings. */
const SMALLEST_FOR_RINGS = 8;

/** Entries of one period, linked in the order of their deadlines. */
interface Ring {
  readonly periodUs: number;
  last: Queued;
}

/** An entry of a `WaitQueue`. */
export class Queued extends Deadline {
  previous: Queued | undefined = undefined;
  next: Queued | undefined = undefined;
  ring: Ring | undefined = undefined;
}

/** The deadlines up to a limit. */
export interface Survey {
  count: number;
  latestTicks: bigint;
}

/**
 * Deadlines in order. Tickers of one period keep their order from beat to beat, so each goes from
 * the front of its period's ring to the back, and only the front of a ring is in the heap.
 */
export class WaitQueue<Entry extends Queued> {
  size: number = 0;
  readonly #heap: DeadlineQueue<Queued> = new DeadlineQueue();
  readonly #rings: Map<number, Ring> = new Map();

  get first(): Entry | undefined {
    return this.#heap.first as Entry | undefined;
  }

  /** Infinity if there is none. */
  get firstMs(): number {
    return this.#heap.firstKey / 1e6;
  }

  /** `periodUs` is a hint, or 0: any value keeps the order, and the true one keeps it cheaply. */
  add(entry: Entry, periodUs: number): void {
    if (++this.size >= SMALLEST_FOR_RINGS && periodUs > 0) {
      const ring = this.#rings.get(periodUs);
      if (ring === undefined) {
        entry.ring = { periodUs, last: entry };
        this.#rings.set(periodUs, entry.ring);
      } else if (ring.last.isBefore(entry)) {
        entry.ring = ring;
        entry.previous = ring.last;
        ring.last.next = entry;
        ring.last = entry;
        return;
      }
    }
    this.#heap.add(entry);
  }

  /** For an entry that is in this queue. */
  remove(entry: Entry): void {
    const { previous, next, ring } = entry;
    this.size--;
    if (previous !== undefined) previous.next = next;
    else if (next !== undefined) this.#heap.replace(entry, next);
    else this.#heap.remove(entry);
    if (ring === undefined) return;
    if (next !== undefined) next.previous = previous;
    else if (previous !== undefined) ring.last = previous;
    else this.#rings.delete(ring.periodUs);
    entry.previous = undefined;
    entry.next = undefined;
    entry.ring = undefined;
  }

  /** Visits no deadline beyond the limit. */
  surveyUpTo(limitTicks: bigint): Survey {
    const survey = { count: 0, latestTicks: limitTicks };
    this.#heap.visitUpTo(limitTicks, (front) => {
      let last = front;
      let count = 1;
      for (; last.next !== undefined && last.next.ticks <= limitTicks; count++) last = last.next;
      if (survey.count === 0 || last.ticks > survey.latestTicks) survey.latestTicks = last.ticks;
      survey.count += count;
    });
    return survey;
  }
}
