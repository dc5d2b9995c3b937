import { Deadline, DeadlineQueue } from '../clock/deadline-queue.ts';

/** With fewer entries than this, the heap alone is cheaper than keeping rings. */
const SMALLEST_FOR_RINGS = 8;
/** A ring closes its gaps once they outnumber its entries by this many. */
const SPARE_GAPS = 32;

/** An entry of a `WaitQueue`. */
export class Queued extends Deadline {
  /** Means nothing while it is in no queue. */
  ring: Ring<this> | undefined = undefined;
}

/**
 * Entries of one period, in the order of their deadlines, with gaps where some have left. What is
 * needed to find them is in arrays of numbers, because each visit to an entry is a cache miss.
 */
class Ring<Entry extends Deadline> {
  readonly periodUs: number;
  readonly entries: (Entry | undefined)[] = [];
  /** Approximate ticks. */
  readonly keys: number[] = [];
  /** They rise, so an entry can be found by bisection. */
  readonly #orders: number[] = [];
  /** Where the first entry is, and the place after the last. */
  front: number = 0;
  end: number = 0;
  size: number = 0;

  constructor(periodUs: number) {
    this.periodUs = periodUs;
  }

  /** False if the entry does not belong at the back. */
  append(entry: Entry, key: number): boolean {
    const last = this.end - 1;
    if (last >= 0 && key <= (this.keys[last] as number) && !this.entries[last]?.isBefore(entry)) {
      return false;
    }
    this.entries[this.end] = entry;
    this.keys[this.end] = key;
    this.#orders[this.end++] = entry.order;
    this.size++;
    return true;
  }

  /** False if the entry is not here. */
  remove(entry: Entry): boolean {
    let low = this.front;
    for (let high = this.end - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if ((this.#orders[middle] as number) > entry.order) high = middle - 1;
      else low = middle;
    }
    if (this.entries[low] !== entry) return false;
    this.entries[low] = undefined;
    this.size--;
    this.#tidy();
    return true;
  }

  /** Moves the first entry to `taken`, and those after it whose keys are below the bound. */
  takeRun(boundKey: number, taken: Entry[]): void {
    const { entries, keys } = this;
    let index = this.front;
    do {
      const entry = entries[index];
      entries[index] = undefined;
      if (entry !== undefined) {
        taken.push(entry);
        this.size--;
      }
    } while (++index < this.end && (keys[index] as number) < boundKey);
    this.front = index;
    this.#tidy();
  }

  #tidy(): void {
    const { entries, keys } = this;
    const orders = this.#orders;
    while (this.front < this.end && entries[this.front] === undefined) this.front++;
    if (this.end < 2 * this.size + SPARE_GAPS) return;
    let kept = 0;
    for (let index = this.front; index < this.end; index++) {
      if (entries[index] === undefined) continue;
      entries[kept] = entries[index];
      keys[kept] = keys[index] as number;
      orders[kept++] = orders[index] as number;
    }
    entries.fill(undefined, kept, this.end);
    this.front = 0;
    this.end = kept;
    // The room is kept for the next round, unless the crowd has shrunk.
    if (entries.length < 8 * (kept + SPARE_GAPS)) return;
    entries.length = kept;
    keys.length = kept;
    orders.length = kept;
  }
}

/** The deadlines up to a limit. */
export interface Survey {
  count: number;
  latestMs: number;
}

/**
 * Deadlines in order. Tickers of one period keep their order from beat to beat, so each goes from
 * the front of its period's ring to the back, and only the front of a ring is in the heap.
 */
export class WaitQueue<Entry extends Queued> {
  size: number = 0;
  readonly #heap: DeadlineQueue<Entry> = new DeadlineQueue();
  readonly #rings: Map<number, Ring<Entry>> = new Map();

  get first(): Entry | undefined {
    return this.#heap.first;
  }

  /** In approximate ticks; Infinity if there is none. */
  get firstKey(): number {
    return this.#heap.firstKey;
  }

  get firstMs(): number {
    return this.#heap.firstKey / 1e6;
  }

  /**
   * `periodUs` is a hint: any value keeps the order, and the true one keeps it cheaply. It must be 0
   * unless the entry is newer than all others, by `renew` or by being made.
   */
  add(entry: Entry, periodUs: number): void {
    if (++this.size >= SMALLEST_FOR_RINGS && periodUs > 0) {
      const own = entry.ring;
      const ring = own?.periodUs === periodUs && own.size > 0 ? own : this.#ringOf(periodUs);
      if (ring.append(entry, entry.key)) {
        if (ring !== own) entry.ring = ring;
        if (ring.size === 1) this.#heap.add(entry);
        return;
      }
    }
    entry.ring = undefined;
    this.#heap.add(entry);
  }

  /** Does nothing if the entry has left the queue. */
  remove(entry: Entry): void {
    const { ring } = entry;
    const inHeap = entry.slot >= 0;
    this.#heap.remove(entry);
    if (ring?.remove(entry) ?? inHeap) this.size--;
    if (ring !== undefined && inHeap) this.#promoteFront(ring);
  }

  /** Moves the first entry to `taken`, with as many of those below `boundKey` as come cheaply. */
  takeRun(boundKey: number, taken: Entry[]): void {
    const first = this.#heap.first as Entry;
    const { ring } = first;
    const before = taken.length;
    this.#heap.remove(first);
    if (ring === undefined) {
      taken.push(first);
    } else {
      ring.takeRun(Math.min(boundKey, this.#heap.firstKey), taken);
      this.#promoteFront(ring);
    }
    this.size -= taken.length - before;
  }

  /** Visits no deadline beyond the limit. */
  surveyUpTo(limitMs: number): Survey {
    const limitKey = limitMs * 1e6;
    let count = 0;
    let latestKey = -Infinity;
    this.#heap.visitUpTo(limitKey, ({ ring }, key) => {
      count++;
      latestKey = Math.max(latestKey, key);
      if (ring === undefined) return;
      const { entries, keys, front, end } = ring;
      for (let index = front + 1; index < end && (keys[index] as number) <= limitKey; index++) {
        if (entries[index] === undefined) continue;
        count++;
        latestKey = Math.max(latestKey, keys[index] as number);
      }
    });
    return { count, latestMs: latestKey / 1e6 };
  }

  #ringOf(periodUs: number): Ring<Entry> {
    const ring = this.#rings.get(periodUs) ?? new Ring(periodUs);
    this.#rings.set(periodUs, ring);
    return ring;
  }

  #promoteFront(ring: Ring<Entry>): void {
    if (ring.size > 0) this.#heap.add(ring.entries[ring.front] as Entry);
    else this.#rings.delete(ring.periodUs);
  }
}
