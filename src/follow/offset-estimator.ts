import {
  type Band,
  delaysOf,
  downDelayMs,
  fitBand,
  LARGEST_DRIFT,
  least,
  roundTripMs,
  type Sample,
  UNKNOWN_BAND,
  upDelayMs,
} from './band-fit.ts';

/** Five minutes and more at the default interval. Beyond that, temperature bends the line. */
const MOST_SAMPLES = 400;
/**
 * Most samples hardly move the fit, so it waits for this share of new ones. That
 * makes a pong several times cheaper.
 */
const REFIT_SHARE = 1 / 16;
const MOST_ROUTES = 24;
/** Until a ping has shown it, the drift may be this far from the estimate. NTP slews by half. */
const DRIFT_ALLOWANCE = 1e-3;
/** So many samples in a row that rule out the estimate replace it. Fewer may be a fault. */
const SAMPLES_TO_OVERRULE = 3;
/**
 * A trip that takes this much longer than the last has waited out a stall. A hundred of those would
 * pass for a route of their own, and put the fit half a second off.
 */
const LONGEST_QUEUE_MS = 1500;
/** In nats: a change of route is believed when chance would fake it once in 100,000 times. */
const ROUTE_SURPRISE = 11.5;
/** Once in 400 times, in each of the two directions. */
const CLOCK_SURPRISE = 6;

/** What `add` made of a sample. */
export type Verdict = 'used' | 'doubted' | 'overruled';

/** Tells the remote clock's offset from pings. It reads no clock and sends nothing. */
export class OffsetEstimator {
  band: Band = UNKNOWN_BAND;
  /** Oldest first. A new one starts wherever the least round trip changed. */
  #routes: Sample[][] = [];
  /** The samples of all the routes. */
  samples: Sample[] = [];
  #doubted: Sample[] = [];
  /** How many samples have come since the latest fit. */
  #unfitted: number = 0;
  /** The least delays there and back at the latest fit. A quicker trip is news. */
  #floorsMs: [number, number] = [0, 0];
  #localStepMs: number = 1;
  #remoteStepMs: number = 1;

  add(sample: Sample): Verdict {
    this.#measureSteps(sample);
    if (this.#agrees(sample, this.samples, DRIFT_ALLOWANCE)) {
      // A slow trip agrees with anything, and so does not clear the doubt.
      if (!this.#agrees(sample, this.#doubted, DRIFT_ALLOWANCE)) this.#doubted = [];
      if (this.#waitedInAQueue(sample)) return 'used';
      if (this.#routes.length === 0) this.#routes.push([]);
      (this.#routes.at(-1) as Sample[]).push(sample);
      this.samples.push(sample);
      const [upMs, downMs] = delaysOf(sample, this.band);
      const news = upMs < this.#floorsMs[0] || downMs < this.#floorsMs[1];
      if (news || ++this.#unfitted >= REFIT_SHARE * this.samples.length)
        this.#refit(sample.receivedMs);
      return 'used';
    }
    if (!this.#agrees(sample, this.#doubted, LARGEST_DRIFT)) this.#doubted = [];
    if (this.#doubted.push(sample) < SAMPLES_TO_OVERRULE) return 'doubted';
    const first = this.#doubted[0] as Sample;
    // If they also rule each other out, the rate is far off, and they show by how much.
    const drift = this.#agrees(sample, [first], DRIFT_ALLOWANCE)
      ? this.band.drift
      : driftBetween(first, sample);
    this.band = { ...this.band, drift, driftError: UNKNOWN_BAND.driftError };
    this.#routes = [this.#doubted];
    this.#doubted = [];
    this.#refit(sample.receivedMs);
    return 'overruled';
  }

  /** How far `offsetMs` can be from the truth, however lopsided the path. */
  errorBoundMs(offsetMs: number, localMs: number): number {
    const reach = (samples: readonly Sample[]): number => {
      const [leastMs, mostMs] = this.#limits(samples, localMs, DRIFT_ALLOWANCE);
      return samples.length === 0 ? 0 : Math.max(mostMs - offsetMs, offsetMs - leastMs);
    };
    return Math.max(reach(this.samples), reach(this.#doubted)) + this.stepMs;
  }

  /** The resolution of the two clocks. */
  get stepMs(): number {
    return this.#localStepMs + this.#remoteStepMs;
  }

  #waitedInAQueue(sample: Sample): boolean {
    const last = this.samples.at(-1);
    return last !== undefined && roundTripMs(sample) > roundTripMs(last) + LONGEST_QUEUE_MS;
  }

  /** Browsers round their clocks to 1 ms or to 100 µs, which blurs each bound by as much. */
  #measureSteps(sample: Sample): void {
    const last = this.samples.at(-1) ?? sample;
    const localSpanMs = sample.sentMs - last.sentMs;
    this.#localStepMs = stepDividing(localSpanMs, this.#localStepMs);
    this.#remoteStepMs = stepDividing(
      localSpanMs + sample.upperMs - last.upperMs,
      this.#remoteStepMs,
    );
  }

  /** The offsets at `localMs` that these samples allow. */
  #limits(
    samples: readonly Sample[],
    localMs: number,
    driftAllowance: number,
  ): [leastMs: number, mostMs: number] {
    const { drift, driftError } = this.band;
    // The limits also hold if the drift that was found is not there at all.
    const allowance = driftAllowance + 3 * driftError + Math.abs(drift);
    let leastMs = -Infinity;
    let mostMs = Infinity;
    for (const { sentMs, receivedMs, upperMs, lowerMs } of samples) {
      const upAgeMs = localMs - sentMs;
      const downAgeMs = localMs - receivedMs;
      mostMs = Math.min(mostMs, upperMs + drift * upAgeMs + allowance * Math.abs(upAgeMs));
      leastMs = Math.max(leastMs, lowerMs + drift * downAgeMs - allowance * Math.abs(downAgeMs));
    }
    return [leastMs - this.stepMs, mostMs + this.stepMs];
  }

  #agrees(sample: Sample, others: readonly Sample[], driftAllowance: number): boolean {
    const [leastMs, mostMs] = this.#limits(others, sample.receivedMs, driftAllowance);
    const [ownLeastMs, ownMostMs] = this.#limits([sample], sample.receivedMs, DRIFT_ALLOWANCE);
    return ownLeastMs <= mostMs && ownMostMs >= leastMs;
  }

  #refit(localMs: number): void {
    this.#splitRoute();
    this.#routes = this.#routes.slice(-MOST_ROUTES);
    this.#keepNewest(MOST_SAMPLES);
    const sinceChange = this.#samplesSinceClockChange();
    if (sinceChange !== undefined) {
      this.#keepNewest(sinceChange);
      this.band = { ...this.band, driftError: UNKNOWN_BAND.driftError };
    }
    this.band = fitBand(this.#routes, localMs, this.stepMs, this.band);
    const floorsMs: [number, number] = [Infinity, Infinity];
    for (const sample of this.samples) {
      const delaysMs = delaysOf(sample, this.band);
      floorsMs[0] = Math.min(floorsMs[0], delaysMs[0]);
      floorsMs[1] = Math.min(floorsMs[1], delaysMs[1]);
    }
    this.#floorsMs = floorsMs;
    this.#unfitted = 0;
  }

  #keepNewest(count: number): void {
    const routes = this.#routes;
    let surplus = routes.reduce((total, route) => total + route.length, -count);
    while (surplus > 0) {
      const oldest = routes[0] as Sample[];
      surplus -= oldest.splice(0, surplus).length;
      if (oldest.length === 0) routes.shift();
    }
    this.samples = ([] as Sample[]).concat(...routes);
  }

  /** Round trips do not depend on the clocks, so a shift in them is the network's. */
  #splitRoute(): void {
    const route = this.#routes.at(-1) as Sample[];
    const trips = route.map(roundTripMs);
    let best = { surprise: ROUTE_SURPRISE, count: 0 };
    for (const count of recentCounts(trips.length)) {
      const surprise = Math.abs(floorShift(trips, count, trips.length, this.stepMs));
      if (surprise > best.surprise) best = { surprise, count };
    }
    if (best.count > 0) this.#routes.push(route.splice(-best.count));
  }

  /** If trips got quicker one way and slower the other, a clock stepped or changed pace. */
  #samplesSinceClockChange(): number | undefined {
    const { samples } = this;
    const ups = samples.map((sample) => upDelayMs(sample, this.band.drift));
    const downs = samples.map((sample) => downDelayMs(sample, this.band.drift));
    const ageOfQuickest = (delays: number[]): number =>
      delays.length - delays.indexOf(least(delays));
    const upAge = ageOfQuickest(ups);
    const downAge = ageOfQuickest(downs);
    return recentCounts(samples.length).find((count) => {
      if (count < Math.min(upAge, downAge)) return false;
      // A trend that the drift's own error explains needs more samples, not fewer.
      const spanMs = (samples.at(-1) as Sample).sentMs - (samples.at(-count) as Sample).sentMs;
      const marginMs = this.stepMs + 3 * this.band.driftError * Math.abs(spanMs);
      const shift = (values: number[]): number => floorShift(values, count, 8 * count, marginMs);
      const [quicker, slower] = upAge < downAge ? [ups, downs] : [downs, ups];
      return (
        shift(quicker) < -CLOCK_SURPRISE &&
        // Not merely quicker than in a queue that has just drained.
        floorShift(quicker, count, samples.length, marginMs) < -CLOCK_SURPRISE &&
        shift(slower) > CLOCK_SURPRISE
      );
    });
  }
}

function driftBetween(first: Sample, last: Sample): number {
  const drift =
    (last.upperMs + last.lowerMs - first.upperMs - first.lowerMs) /
    (last.sentMs + last.receivedMs - first.sentMs - first.receivedMs);
  return Math.abs(drift) <= LARGEST_DRIFT ? drift : 0;
}

/** The lengths of "lately" that are tried: 3, 4, 5, 7, 9, 12 and so on. */
function recentCounts(length: number): number[] {
  const counts = [];
  for (let count = 3; count <= length - 3; count = Math.ceil(count * 1.25)) counts.push(count);
  return counts;
}

/**
 * Compares the newest `count` values with the rest of the newest `span`. The result is minus the
 * log of the chance that so many on one side lie below all on the other, whatever their
 * distribution. It is positive if the floor rose, and negative if it fell.
 */
function floorShift(
  values: readonly number[],
  count: number,
  span: number,
  marginMs: number,
): number {
  const end = values.length;
  const start = Math.max(end - span, 0);
  const split = end - count;
  const surprise = (from: number, to: number, floorMs: number): number => {
    let odds = 1;
    let below = 0;
    for (let index = from; index < to; index++) {
      if ((values[index] as number) >= floorMs - marginMs) continue;
      odds *= (end - start - below) / (to - from - below);
      below++;
    }
    return Math.log(odds);
  };
  const olderMs = least(values, start, split);
  const newerMs = least(values, split, end);
  return olderMs < newerMs ? surprise(start, split, newerMs) : -surprise(split, end, olderMs);
}

/** The largest power of ten, from `stepMs` down to 1 µs, of which `spanMs` is a multiple. */
function stepDividing(spanMs: number, stepMs: number): number {
  const steps = spanMs / stepMs;
  const divides = stepMs < 0.002 || Math.abs(steps - Math.round(steps)) < 0.01;
  return divides ? stepMs : stepDividing(spanMs, stepMs / 10);
}
