// What can explain a hitch, besides the loop's own figures.

import type { Clock } from '../clock/clock.ts';
import { featuresOf } from '../clock/features.ts';
import { host } from '../host/host.ts';
import type { Tally } from '../stats/span-recorder.ts';

export interface Collection {
  /** When it began, on the clock that is watched for. */
  readonly atTicks: bigint;
  readonly lengthNs: number;
}

/** Hears of Node's garbage collections, some turns of the event loop after they have happened. */
export class CollectionWatch {
  readonly #observer: PerformanceObserver | undefined;
  readonly #report: (entries: readonly PerformanceEntry[]) => void;

  /** `onCollections` gets them newest first. */
  constructor(clock: Clock, onCollections: (collections: Collection[]) => void) {
    const { PerformanceObserver: Observer, performance } = host().perfHooks ?? globalThis;
    this.#report = (entries): void => {
      if (entries.length === 0 || featuresOf(clock).closed?.aborted) return;
      const { ticks } = clock.now();
      const nowMs = performance.now();
      const collections = entries.map(({ startTime, duration }) => ({
        atTicks: ticks - BigInt(Math.round((nowMs - startTime) * 1e6)),
        lengthNs: Math.round(duration * 1e6),
      }));
      onCollections(collections.reverse());
    };
    // A collection has no place on a clock that is moved by hand.
    if (!featuresOf(clock).real || !Observer?.supportedEntryTypes?.includes('gc')) return;
    this.#observer = new Observer((list) => this.#report(list.getEntries()));
    this.#observer.observe({ entryTypes: ['gc'] });
  }

  /** Reports those that Node has queued, a turn sooner than it would. */
  flush(): void {
    this.#report(this.#observer?.takeRecords() ?? []);
  }

  stop(): void {
    this.flush();
    this.#observer?.disconnect();
  }
}

/** Follows the page's visibility by its events, since reading it costs more than a frame does. */
export class VisibilityWatch {
  readonly #page: Document | undefined = globalThis.document;
  #hidden: boolean = this.#page?.visibilityState === 'hidden';
  #wasHidden: boolean = this.#hidden;

  constructor() {
    this.#page?.addEventListener('visibilitychange', this);
  }

  /** Whether the page was hidden at any time since the last call. */
  takeHidden(): boolean {
    const wasHidden = this.#wasHidden;
    this.#wasHidden = this.#hidden;
    return wasHidden;
  }

  handleEvent(): void {
    this.#hidden = this.#page?.visibilityState === 'hidden';
    this.#wasHidden ||= this.#hidden;
  }

  stop(): void {
    this.#page?.removeEventListener('visibilitychange', this);
  }
}

/** A section's usual time is a moving average over about this many frames. */
const AVERAGED_FRAMES = 8;
/** A frame adds at most twice the average and this, so that one hitch does not hide the next. */
const LEAST_RISE_MS = 0.1;

/** Finds, in each frame, the profiler's section that is furthest over its usual time. */
export class SectionWatch {
  /** Its position among the sections; -1 for none. */
  grown: number = -1;
  growthNs: number = 0;
  readonly #sections: readonly Tally[];
  readonly #spentMs: number[];
  readonly #usualMs: number[] = [];
  #isFirstFrame: boolean = true;

  /** `sections` may grow. */
  constructor(sections: readonly Tally[]) {
    this.#sections = sections;
    this.#spentMs = sections.map(({ spentMs }) => spentMs);
  }

  endFrame(): void {
    const sections = this.#sections;
    let grown = -1;
    let growthMs = 0;
    for (let id = 0; id < sections.length; id++) {
      const { spentMs, open } = sections[id] as Tally;
      const beforeMs = this.#spentMs[id] ?? 0;
      // The time of an open section is not known yet, and a reset takes time away.
      const frameMs = open > 0 ? 0 : Math.max(spentMs - beforeMs, 0);
      this.#spentMs[id] = open > 0 ? beforeMs : spentMs;
      const usualMs = this.#usualMs[id] ?? (this.#isFirstFrame ? frameMs : 0);
      const countedMs = Math.min(frameMs, 2 * usualMs + LEAST_RISE_MS);
      this.#usualMs[id] = usualMs + (countedMs - usualMs) / AVERAGED_FRAMES;
      if (frameMs - usualMs > growthMs) {
        grown = id;
        growthMs = frameMs - usualMs;
      }
    }
    this.#isFirstFrame = false;
    this.grown = grown;
    this.growthNs = Math.round(growthMs * 1e6);
  }
}
