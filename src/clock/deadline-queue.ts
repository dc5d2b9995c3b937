import { highHalf, joinHalves, lowHalf } from '../time/to-number.ts';

let nextOrder = 0;

/** The `order` that the next deadline will get. */
export function comingOrder(): number {
  return nextOrder;
}

/** An entry of a `DeadlineQueue`. It holds no bigint, which would be one more cache miss. */
export class Deadline {
  /** Breaks ties, across queues too. */
  order: number = 0;
  /** The place among its queue's entries, or -1. */
  slot: number = -1;
  #high: number = 0;
  #low: number = 0;

  constructor(ticks: bigint) {
    this.renew(ticks);
  }

  get ticks(): bigint {
    return joinHalves(this.#high, this.#low);
  }

  /** Approximate ticks. */
  get key(): number {
    return this.#high * 0x1_0000_0000 + (this.#low >>> 0);
  }

  /** For an entry that is in no queue, and ticks in the range of `GameTime`. */
  renew(ticks: bigint): void {
    this.#high = highHalf(ticks);
    this.#low = lowHalf(ticks);
    this.order = nextOrder++;
  }

  isBefore(other: Deadline): boolean {
    if (this.#high !== other.#high) return this.#high < other.#high;
    if (this.#low !== other.#low) return this.#low >>> 0 < other.#low >>> 0;
    return this.order < other.order;
  }
}

/** Arrays shorter than this are not worth copying to give their spare room back. */
const SMALLEST_TRIM = 1024;

/**
 * A binary heap from which any entry can be taken at once. It is sifted in arrays of plain numbers,
 * because visiting an entry is a cache miss when there are thousands.
 */
export class DeadlineQueue<Entry extends Deadline> {
  /** By position in the heap: approximate ticks, and the entry's slot. */
  #keys: number[] = [];
  #slots: number[] = [];
  /** By slot. */
  #entries: Entry[] = [];
  #positions: number[] = [];
  #peakSize: number = 0;

  get first(): Entry | undefined {
    return this.#slots.length > 0 ? this.#entries[this.#slots[0] as number] : undefined;
  }

  /** In approximate ticks; Infinity if there is none. */
  get firstKey(): number {
    return this.#keys.length > 0 ? (this.#keys[0] as number) : Infinity;
  }

  add(entry: Entry): void {
    const slot = this.#entries.push(entry) - 1;
    const { key } = entry;
    entry.slot = slot;
    if (slot > this.#peakSize) this.#peakSize = slot;
    this.#keys.push(key);
    this.#slots.push(slot);
    this.#positions.push(slot);
    this.#siftUp(key, slot, slot);
  }

  /** Does nothing if the entry has left the queue. */
  remove(entry: Entry): void {
    const { slot } = entry;
    if (slot < 0) return;
    this.#closeHole(this.#positions[slot] as number);
    // The last slot's entry moves into this one, so that the arrays shrink with the queue.
    const last = this.#entries.pop() as Entry;
    const position = this.#positions.pop() as number;
    if (last !== entry) {
      last.slot = slot;
      this.#entries[slot] = last;
      this.#place(this.#keys[position] as number, slot, position);
    }
    entry.slot = -1;
    if (this.#peakSize > SMALLEST_TRIM && this.#entries.length < this.#peakSize / 4) this.#trim();
  }

  /** Visits the entries up to `limitKey`, in approximate ticks, and in no order. */
  visitUpTo(
    limitKey: number,
    visit: (entry: Entry, key: number) => void,
    position: number = 0,
  ): void {
    if (position >= this.#keys.length) return;
    const key = this.#keys[position] as number;
    if (key > limitKey) return;
    visit(this.#entries[this.#slots[position] as number] as Entry, key);
    this.visitUpTo(limitKey, visit, 2 * position + 1);
    this.visitUpTo(limitKey, visit, 2 * position + 2);
  }

  /** V8 keeps the room of an array that optimised code has popped from. */
  #trim(): void {
    this.#keys = this.#keys.slice();
    this.#slots = this.#slots.slice();
    this.#entries = this.#entries.slice();
    this.#positions = this.#positions.slice();
    this.#peakSize = this.#entries.length;
  }

  #closeHole(from: number): void {
    const lastKey = this.#keys.pop() as number;
    const lastSlot = this.#slots.pop() as number;
    if (from < this.#keys.length) this.#siftUp(lastKey, lastSlot, this.#sinkHole(from));
  }

  /** What fills a hole nearly always belongs at the bottom, so the hole sinks without asking it. */
  #sinkHole(from: number): number {
    const keys = this.#keys;
    const slots = this.#slots;
    let hole = from;
    for (let child = 2 * hole + 1; child < keys.length; child = 2 * hole + 1) {
      const right = child + 1;
      if (
        right < keys.length &&
        this.#precedes(keys[right] as number, slots[right] as number, child)
      ) {
        child = right;
      }
      this.#place(keys[child] as number, slots[child] as number, hole);
      hole = child;
    }
    return hole;
  }

  #siftUp(key: number, slot: number, from: number): void {
    let position = from;
    while (position > 0) {
      const above = (position - 1) >> 1;
      if (!this.#precedes(key, slot, above)) break;
      this.#place(this.#keys[above] as number, this.#slots[above] as number, position);
      position = above;
    }
    this.#place(key, slot, position);
  }

  #precedes(key: number, slot: number, position: number): boolean {
    const otherKey = this.#keys[position] as number;
    if (key !== otherKey) return key < otherKey;
    const other = this.#entries[this.#slots[position] as number] as Entry;
    return (this.#entries[slot] as Entry).isBefore(other);
  }

  #place(key: number, slot: number, position: number): void {
    this.#keys[position] = key;
    this.#slots[position] = slot;
    this.#positions[slot] = position;
  }
}
