/** A wake-up this late has waited for another thread's time slice. An idle Electron takes half. */
const STALL_NS = 1_000_000;
/** The cores count as busy once this many stalls have come, */
const STALLS_WHEN_BUSY = 3;
/** with no more than this many punctual wake-ups between one and the next. */
const LONGEST_GAP = 12;
/** They count as free after this many punctual wake-ups in a row: twice as many at each relapse, */
const SHORTEST_CALM = 64;
/** up to this. Once they have been free for this many, the count starts from the shortest again. */
const LONGEST_CALM = 512;

/**
 * Tells whether the thread has to queue for a core. The kernel favours a thread that has used little
 * CPU, so on busy cores a hold makes the next wake-ups late, and it is better not to hold at all.
 */
export class Contention {
  busy: boolean = false;
  #stalls: number = 0;
  #sinceStall: number = 0;
  #sinceBusy: number = LONGEST_CALM;
  #calmNeeded: number = SHORTEST_CALM;

  /** `lateNs` is how long after its planned time a callback began, beyond the alarm's own step. */
  observe(lateNs: number): void {
    if (!this.busy) this.#sinceBusy++;
    if (lateNs < STALL_NS) {
      if (++this.#sinceStall >= this.#calmNeeded) this.busy = false;
      return;
    }
    this.#stalls = this.#sinceStall > LONGEST_GAP ? 1 : this.#stalls + 1;
    this.#sinceStall = 0;
    if (this.busy || this.#stalls < STALLS_WHEN_BUSY) return;
    const relapse = this.#sinceBusy < LONGEST_CALM;
    this.#calmNeeded = relapse ? Math.min(2 * this.#calmNeeded, LONGEST_CALM) : SHORTEST_CALM;
    this.#sinceBusy = 0;
    this.busy = true;
  }

  /** An empty wake-up that stalls shows that the cores are still busy. Returns whether it did. */
  observeEmptyWakeup(queuedNs: number): boolean {
    const stalled = queuedNs >= STALL_NS;
    if (stalled) this.#sinceStall = 0;
    return stalled;
  }
}
