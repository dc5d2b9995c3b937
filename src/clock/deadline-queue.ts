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

export interface Survey {
  count: number;
  latest: number;
}

/**
 * A binary heap from which any entry can be taken at once. It is sifted in arrays of plain numbers,
 * because visiting an entry is a cache miss when there are thousands.
 */
export class DeadlineQueue<Entry extends Deadline> {
  /** By position in the heap: approximate ticks, and the entry's slot. */
  readonly #keys: number[] = [];
  readonly #slots: number[] = [];
  /** By slot. */
  readonly #entries: Entry[] = [];
  readonly #positions: number[] = [];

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
  }

  /** Looks at the deadlines up to `limit`, in approximate ticks, and visits no others. */
  surveyUpTo(limit: number): Survey {
    const survey = { count: 0, latest: -Infinity };
    this.#survey(0, limit, survey);
    return survey;
  }

  #survey(position: number, limit: number, survey: Survey): void {
    if (position >= this.#keys.length) return;
    const key = this.#keys[position] as number;
    if (key > limit) return;
    survey.count++;
    survey.latest = Math.max(survey.latest, key);
    this.#survey(2 * position + 1, limit, survey);
    this.#survey(2 * position + 2, limit, survey);
  }

  #closeHole(from: number): void {
    const keys = this.#keys;
    const slots = this.#slots;
    const lastKey = keys.pop() as number;
    const lastSlot = slots.pop() as number;
    if (from === keys.length) return;
    // The last entry nearly always belongs at the bottom, so the hole sinks without asking it.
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
    this.#siftUp(lastKey, lastSlot, hole);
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
