// How far `ahead` and `behind` keep from the source's time. Each direction's delays are measured
// against the estimate, so an error of the estimate on a lopsided path cancels out.

import { type Band, delaysOf, type Sample } from './band-fit.ts';
import { Lead } from './lead.ts';

/** For the jitter of timers and event loops, which pings on a quiet line seldom show. */
const MARGIN_MS = 1;

/** They outlast a restart of the source, as the line does. */
export class Leads {
  readonly up: Lead = new Lead();
  readonly down: Lead = new Lead();
  #previous: Sample | undefined;
  #previousCounted: boolean = false;

  /** Whether the ping and its pong took no longer than the leads allow for. */
  allow(sample: Sample, band: Band): boolean {
    const [upMs, downMs] = delaysOf(sample, band);
    return upMs <= this.up.leadMs && downMs <= this.down.leadMs;
  }

  /**
   * A sample that was held up does not count, and nor does the one before it.
   *
   * @param stepMs The resolution of the two clocks.
   * @param heldUp Whether that is known already.
   */
  add(sample: Sample, band: Band, stepMs: number, heldUp: boolean): void {
    const counts = !heldUp && !(this.#previous && bunched(this.#previous, sample));
    const delaysMs = delaysOf(sample, band);
    [this.up, this.down].forEach((lead, direction) => {
      if (counts) lead.add(delaysMs[direction] as number);
      else if (this.#previousCounted) lead.takeBack();
      lead.update(MARGIN_MS + stepMs);
    });
    this.#previous = sample;
    this.#previousCounted = counts;
  }
}

/** Sent apart and back together: held up by a stall, which no lead of a useful size would cover. */
function bunched(first: Sample, second: Sample): boolean {
  return second.receivedMs - first.receivedMs < Math.abs(second.sentMs - first.sentMs) / 10;
}
