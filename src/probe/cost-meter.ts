import type { Rig } from './rig.ts';
import type { Subject } from './subject.ts';

/** Short enough to fit between two interruptions. */
const SHORTEST_BATCH_NS = 100_000;
/** Keeps the error from a coarse reference, as in a page, to 5%. */
const REFERENCE_STEPS_PER_BATCH = 20;
const MOST_READS = 2 ** 18;

/** Times batches of `now()`. The quickest counts, as the machine can only add to a batch's time. */
export class CostMeter {
  costNs: number = Number.POSITIVE_INFINITY;
  readonly #clock: Subject['clock'];
  readonly #rig: Rig;
  readonly #batchNs: number;
  #readings: BigInt64Array = new BigInt64Array(1);

  constructor(clock: Subject['clock'], rig: Rig, referenceStepNs: number) {
    this.#clock = clock;
    this.#rig = rig;
    this.#batchNs = Math.max(SHORTEST_BATCH_NS, referenceStepNs * REFERENCE_STEPS_PER_BATCH);
  }

  /** How many reads fill a batch. */
  get batchReads(): number {
    return this.#readings.length;
  }

  /** Times one batch that is long enough, and hands on the ticks of every batch it tried. */
  measure(onReadings: (ticks: BigInt64Array) => void): void {
    for (;;) {
      const elapsedNs = this.#timeBatch();
      onReadings(this.#readings);
      if (elapsedNs >= this.#batchNs || this.batchReads >= MOST_READS) {
        this.costNs = Math.min(this.costNs, elapsedNs / this.batchReads);
        return;
      }
      this.#readings = new BigInt64Array(this.batchReads * 2);
    }
  }

  #timeBatch(): number {
    const clock = this.#clock;
    const readings = this.#readings;
    const fromNs = this.#rig.nowNs();
    for (let index = 0; index < readings.length; index++) readings[index] = clock.now().ticks;
    return this.#rig.nowNs() - fromNs;
  }
}
