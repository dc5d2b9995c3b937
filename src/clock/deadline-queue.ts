import { toNumber } from '../time/to-number.ts';

let nextOrder = 0;

/** An entry of a `DeadlineQueue`. */
export class Deadline {
  readonly ticks: bigint;
  /** Orders most pairs without touching a bigint. */
  readonly approximateTicks: number;
  /** Breaks ties, across queues too. */
  readonly order: number = nextOrder++;
  /** The place in the queue, or -1. */
  position: number = -1;

  constructor(ticks: bigint) {
    this.ticks = ticks;
    this.approximateTicks = toNumber(ticks);
  }

  isBefore(other: Deadline): boolean {
    if (this.approximateTicks !== other.approximateTicks) {
      return this.approximateTicks < other.approximateTicks;
    }
    return this.ticks === other.ticks ? this.order < other.order : this.ticks < other.ticks;
  }
}

export interface Survey {
  count: number;
  latest: number;
}

/** A binary heap whose entries know their place, so that cancelling frees them at once. */
export class DeadlineQueue<Entry extends Deadline> {
  readonly #heap: Entry[] = [];

  get first(): Entry | undefined {
    return this.#heap[0];
  }

  add(entry: Entry): void {
    this.#heap.push(entry);
    this.#siftUp(entry, this.#heap.length - 1);
  }

  /** Does nothing if the entry has left the queue. */
  remove(entry: Entry): void {
    let hole = entry.position;
    if (hole < 0) return;
    entry.position = -1;
    const heap = this.#heap;
    const last = heap.pop() as Entry;
    if (last === entry) return;
    // The last entry nearly always belongs at the bottom, so the hole sinks without asking it.
    for (let child = 2 * hole + 1; child < heap.length; child = 2 * hole + 1) {
      if (child + 1 < heap.length && (heap[child + 1] as Entry).isBefore(heap[child] as Entry)) {
        child++;
      }
      this.#place(heap[child] as Entry, hole);
      hole = child;
    }
    this.#siftUp(last, hole);
  }

  /** Looks at the deadlines up to `limit`, in approximate ticks, and visits no others. */
  surveyUpTo(limit: number): Survey {
    const survey = { count: 0, latest: Number.NEGATIVE_INFINITY };
    this.#survey(0, limit, survey);
    return survey;
  }

  #survey(position: number, limit: number, survey: Survey): void {
    const entry = this.#heap[position];
    if (entry === undefined || entry.approximateTicks > limit) return;
    survey.count++;
    survey.latest = Math.max(survey.latest, entry.approximateTicks);
    this.#survey(2 * position + 1, limit, survey);
    this.#survey(2 * position + 2, limit, survey);
  }

  #siftUp(entry: Entry, from: number): void {
    let position = from;
    while (position > 0) {
      const above = (position - 1) >> 1;
      const parent = this.#heap[above] as Entry;
      if (!entry.isBefore(parent)) break;
      this.#place(parent, position);
      position = above;
    }
    this.#place(entry, position);
  }

  #place(entry: Entry, position: number): void {
    this.#heap[position] = entry;
    entry.position = position;
  }
}
