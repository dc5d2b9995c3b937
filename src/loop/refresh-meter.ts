/** Enough intervals to tell jitter from a missed refresh, and a quarter of a second at 60 Hz. */
const BATCH = 16;
/** A longer gap is a stall, and cannot be counted in refreshes with any confidence. */
const LONGEST_GAP = 4;
/** No screen is slower than 5 Hz: such intervals are those of a throttled or hidden window. */
const LONGEST_INTERVAL_NS = 2e8;
/** One interval may be off by this share of a period, so the estimate is the better yardstick. */
const JITTER = 0.3;
/** A batch that is further than this from the estimate is of another screen. */
const TOLERANCE = 0.05;
/** Beyond this many refreshes old ones fade, so that a small change of rate is followed too. */
const MEMORY = 4096;

/** Finds a screen's period in the intervals between its refreshes, some of which are missed. */
export class RefreshMeter {
  /** 0 until the first batch is in. */
  periodNs: number = 0;
  #batch: number[] = [];
  #elapsedNs: number = 0;
  #refreshes: number = 0;

  /** `busyNs` is how much of the interval a frame was running for, if that is known. */
  add(intervalNs: number, busyNs: number = 0): void {
    if (intervalNs <= 0 || intervalNs > LONGEST_INTERVAL_NS) return;
    const { periodNs } = this;
    // A frame that ran past a refresh hid it, which must not read as a slower screen.
    const hid = periodNs > 0 && busyNs > periodNs;
    const parts = hid ? Math.max(Math.round(intervalNs / periodNs), 1) : 1;
    if (parts > LONGEST_GAP) return;
    for (let part = 0; part < parts; part++) this.#batch.push(intervalNs / parts);
    if (this.#batch.length >= BATCH) this.#measure();
  }

  #measure(): void {
    const batch = this.#batch.sort((a, b) => a - b);
    this.#batch = [];
    // The lower quartile is one refresh even when most frames miss some.
    const quartileNs = batch[BATCH / 4] as number;
    const alike = Math.abs(quartileNs - this.periodNs) < JITTER * this.periodNs;
    const roughNs = alike ? this.periodNs : quartileNs;
    let elapsedNs = 0;
    let refreshes = 0;
    for (const gapNs of batch) {
      const count = Math.round(gapNs / roughNs);
      if (count > LONGEST_GAP) break;
      elapsedNs += gapNs;
      refreshes += count;
    }
    let kept = this.#refreshes > MEMORY ? 0.5 : 1;
    if (Math.abs(elapsedNs / refreshes - this.periodNs) > TOLERANCE * this.periodNs) kept = 0;
    // Jitter cancels in a sum of neighbouring intervals, so a long baseline is precise.
    this.#elapsedNs = this.#elapsedNs * kept + elapsedNs;
    this.#refreshes = this.#refreshes * kept + refreshes;
    this.periodNs = this.#elapsedNs / this.#refreshes;
  }
}
