import { toNumber } from '../time/to-number.ts';

let nextOrder = 0;

/** An entry of a `DeadlineQueue`. */
export class Deadline {
  ticks: bigint;
  /** Breaks ties, across queues too. */
  order: number = nextOrder++;
  /** The place among its queue's entries, or -1. */
  slot: number = -1;

  constructor(ticks: bigint) {
    this.ticks = ticks;
  }

  /** For an entry that is in no queue. */
  renew(ticks: bigint): void {
    this.ticks = ticks;
    this.order = nextOrder++;
  }

  isBefore(other: Deadline): boolean {
    return this.ticks === other.ticks ? this.order < other.order : this.ticks < other.ticks;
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
    const key = toNumber(entry.ticks);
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

  /** Puts `later`, which is in no queue and does not precede `entry`, in the place of `entry`. */
  replace(entry: Entry, later: Entry): void {
    const { slot } = entry;
    entry.slot = -1;
    later.slot = slot;
    this.#entries[slot] = later;
    this.#siftUp(toNumber(later.ticks), slot, this.#sinkHole(this.#positions[slot] as number));
  }

  /** In no order. It looks at no entry beyond the limit but their neighbours in the heap. */
  visitUpTo(limitTicks: bigint, visit: (entry: Entry) => void, position: number = 0): void {
    if (position >= this.#slots.length) return;
    const entry = this.#entries[this.#slots[position] as number] as Entry;
    if (entry.ticks > limitTicks) return;
    visit(entry);
    this.visitUpTo(limitTicks, visit, 2 * position + 1);
    this.visitUpTo(limitTicks, visit, 2 * position + 2);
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
