// Each ping bounds the remote clock's offset from above, and its pong from below. The quickest
// trips trace the two edges of an empty band: its slope is the drift, and its middle the offset.

import { quantile } from '../stats/sample.ts';

/** A ping and its pong. Offsets are remote time minus local time. */
export interface Sample {
  readonly sentMs: number;
  readonly receivedMs: number;
  /** The offset plus the delay on the way there. */
  readonly upperMs: number;
  /** The offset minus the delay on the way back. */
  readonly lowerMs: number;
}

export interface Band {
  /** The local time that `offsetMs` is for. */
  readonly localMs: number;
  readonly offsetMs: number;
  /** The offset's change for each unit of local time. */
  readonly drift: number;
  /** The standard deviation of `drift`. */
  readonly driftError: number;
}

/** Crystals are commonly off by tens of ppm. The prior has heavy tails, for those that are not. */
const TYPICAL_DRIFT = 60e-6;
/** Some virtual machines are off by several percent. */
export const LARGEST_DRIFT = 0.1;
/** A queue that drains looks like a large drift for a moment, so that takes longer to believe. */
const LARGEST_DRIFT_AFTER_A_SECOND = 2.5e-3;
/** The odds that a route has a least delay of its own, against sharing the lowest. */
const OWN_FLOOR_ODDS = 0.01;
/** Drifts are tried this many to each side of the last estimate, ever further apart. */
const GRID_SIDE = 6;
const GRID_STEP = 0.8;
const MOST_PASSES = 10;
/** A trip adds nothing to a soft minimum if it is above the quickest by this many times the width. */
const WIDTHS_THAT_COUNT = 9;
/** The least scatter that is assumed, which keeps a perfect line from dividing by zero. */
const LEAST_SCATTER_MS = 1e-4;

export const UNKNOWN_BAND: Band = { localMs: 0, offsetMs: 0, drift: 0, driftError: TYPICAL_DRIFT };

/** The delay on the way there, plus a constant, if the offset changes by `drift`. */
export function upDelayMs({ upperMs, sentMs }: Sample, drift: number): number {
  return upperMs - drift * sentMs;
}

/** The delay on the way back, minus that constant. */
export function downDelayMs({ lowerMs, receivedMs }: Sample, drift: number): number {
  return drift * receivedMs - lowerMs;
}

/** The delays there and back, if the band's middle is right. */
export function delaysOf(sample: Sample, { localMs, offsetMs, drift }: Band): [number, number] {
  const zeroMs = offsetMs - drift * localMs;
  return [upDelayMs(sample, drift) - zeroMs, downDelayMs(sample, drift) + zeroMs];
}

export function roundTripMs({ upperMs, lowerMs }: Sample): number {
  return upperMs - lowerMs;
}

export function least(
  values: readonly number[],
  from: number = 0,
  to: number = values.length,
): number {
  let lowest = Infinity;
  for (let index = from; index < to; index++) {
    if ((values[index] as number) < lowest) lowest = values[index] as number;
  }
  return lowest;
}

/** One direction of one route: delays that have a floor, seen through an unknown drift. */
class Edge {
  /** The standard deviation of `floorAt`. */
  errorMs: number = 0;
  /** How much likelier a drift is, in nats, for each millisecond that it lifts the floor. */
  weight: number = 0;
  /** Ages are signed, so that a delay under a drift is `delay + drift * age` in either direction. */
  readonly meanAgeMs: number;
  /** How far the quickest trip is expected to be above the floor. */
  readonly #excessMs: number;
  /** These are under `#drift`. */
  readonly #delays: Float64Array;
  readonly #ranked: Float64Array;
  readonly #ages: Float64Array;
  readonly #drift: number;
  #smoothingMs: number = 0;

  constructor(
    samples: readonly Sample[],
    direction: 'up' | 'down',
    { localMs, drift }: Band,
    leastTripMs: number,
  ) {
    const count = samples.length;
    this.#drift = drift;
    this.#delays = new Float64Array(count);
    this.#ages = new Float64Array(count);
    let totalAgeMs = 0;
    for (let index = 0; index < count; index++) {
      const { sentMs, receivedMs, upperMs, lowerMs } = samples[index] as Sample;
      const ageMs = direction === 'up' ? localMs - sentMs : receivedMs - localMs;
      this.#ages[index] = ageMs;
      this.#delays[index] = (direction === 'up' ? upperMs : -lowerMs) + drift * ageMs;
      totalAgeMs += ageMs;
    }
    this.meanAgeMs = totalAgeMs / count;
    this.#ranked = this.#delays.slice().sort();
    const rank = Math.round(count * 0.3);
    const spacingMs = ((this.#ranked[rank] as number) - this.#quantile(0)) / Math.max(rank, 1);
    // However far apart a stall spreads the delays, the quickest is only a part of a round trip.
    this.#excessMs = Math.min(spacingMs, leastTripMs / 4) + LEAST_SCATTER_MS / count;
  }

  /**
   * Zero if delays crowd against a hard floor, where the quickest trip says the most. If they thin
   * out towards it, as in a bell curve, the width of the range of quick trips that are better averaged.
   */
  get smoothingMs(): number {
    const tailMs = this.#quantile(100) - this.#quantile(0);
    const bodyMs = this.#quantile(500) - this.#quantile(100);
    return Math.min(Math.max(1.4 * (tailMs - 0.22 * bodyMs), 0), bodyMs);
  }

  /** Makes `floorAt` a soft minimum: an average of the trips within about `smoothingMs` of the quickest. */
  setSmoothing(smoothingMs: number): void {
    this.#smoothingMs = smoothingMs;
    let total = 0;
    let squares = 0;
    const leastMs = this.#quantile(0);
    for (const delay of this.#ranked) {
      if (delay > leastMs + WIDTHS_THAT_COUNT * smoothingMs) break;
      const weight = Math.exp((leastMs - delay) / smoothingMs);
      total += weight;
      squares += weight * weight;
    }
    const unevenness = Math.max(squares / total ** 2 - 1 / this.#ranked.length, 0);
    const variance = smoothingMs ** 2 * unevenness + this.#excessMs ** 2;
    this.errorMs = Math.sqrt(variance);
    this.weight = (smoothingMs + this.#excessMs) / variance;
  }

  /** The least delay, or a soft minimum of the delays. */
  floorAt(drift: number): number {
    const delays = this.#delays;
    const ages = this.#ages;
    const smoothingMs = this.#smoothingMs;
    const tilt = drift - this.#drift;
    let leastMs = Infinity;
    for (let index = 0; index < delays.length; index++) {
      const delay = (delays[index] as number) + tilt * (ages[index] as number);
      if (delay < leastMs) leastMs = delay;
    }
    if (smoothingMs < this.#excessMs / 4) return leastMs - this.#excessMs / 2;
    let total = 0;
    for (let index = 0; index < delays.length; index++) {
      const aboveMs = (delays[index] as number) + tilt * (ages[index] as number) - leastMs;
      if (aboveMs <= WIDTHS_THAT_COUNT * smoothingMs) total += Math.exp(-aboveMs / smoothingMs);
    }
    return leastMs - smoothingMs * Math.log(total / delays.length);
  }

  #quantile(perMille: number): number {
    return quantile(this.#ranked, perMille);
  }
}

/** How well one direction's routes suit a drift, and where their floors then lie. */
interface Side {
  readonly logLikelihood: number;
  readonly floorsMs: number[];
  /** The index of the route with the lowest floor. */
  readonly lowest: number;
}

function sideAt(edges: readonly Edge[], drift: number): Side {
  const floorsMs = edges.map((edge) => edge.floorAt(drift));
  const cautious = edges.map(({ errorMs }, route) => (floorsMs[route] as number) + errorMs);
  const lowest = cautious.indexOf(Math.min(...cautious));
  let logLikelihood = 0;
  edges.forEach(({ weight, meanAgeMs, errorMs }, route) => {
    const floorMs = floorsMs[route] as number;
    const apart = Math.abs(floorMs - (floorsMs[lowest] as number)) / errorMs;
    logLikelihood +=
      weight * (floorMs - drift * meanAgeMs) + Math.log(OWN_FLOOR_ODDS + Math.exp(-apart));
  });
  return { logLikelihood, floorsMs, lowest };
}

interface Candidate {
  readonly drift: number;
  readonly offsetMs: number;
  readonly logLikelihood: number;
}

/**
 * The narrowest band is the least lopsided, so its middle counts. It may rest on a few samples,
 * and so the middles of the routes that agree with it are averaged in.
 */
function candidateAt(ups: readonly Edge[], downs: readonly Edge[], drift: number): Candidate {
  const up = sideAt(ups, drift);
  const down = sideAt(downs, drift);
  const middleMs = (there: number, back: number): number =>
    ((up.floorsMs[there] as number) - (down.floorsMs[back] as number)) / 2;
  const variance = (there: number, back: number): number =>
    ((ups[there] as Edge).errorMs ** 2 + (downs[back] as Edge).errorMs ** 2) / 4;
  const narrowestMs = middleMs(up.lowest, down.lowest);
  const narrowestVariance = variance(up.lowest, down.lowest);
  let weights = 1 / narrowestVariance;
  let shiftMs = 0;
  for (let route = 0; route < ups.length; route++) {
    const apartMs = middleMs(route, route) - narrowestMs;
    if (apartMs ** 2 > 9 * narrowestVariance) continue;
    weights += 1 / variance(route, route);
    shiftMs += apartMs / variance(route, route);
  }
  const logPrior = -1.5 * Math.log1p((drift / TYPICAL_DRIFT) ** 2);
  return {
    drift,
    offsetMs: narrowestMs + shiftMs / weights,
    logLikelihood: up.logLikelihood + down.logLikelihood + logPrior,
  };
}

/**
 * Averages over the drifts, each by how likely it makes the samples: the wider the band, the
 * likelier. So a drift counts only as far as the samples show it.
 *
 * @param routes The samples, split wherever the least round trip changed. None is empty.
 * @param stepMs The resolution of the two clocks.
 */
export function fitBand(
  routes: readonly (readonly Sample[])[],
  localMs: number,
  stepMs: number,
  previous: Band,
): Band {
  const ups: Edge[] = [];
  const downs: Edge[] = [];
  let band = { ...previous, localMs };
  let longest = 0;
  for (const samples of routes) {
    const leastTripMs = Math.max(least(samples.map(roundTripMs)), stepMs);
    if (samples.length > (routes[longest] as Sample[]).length) longest = ups.length;
    ups.push(new Edge(samples, 'up', band, leastTripMs));
    downs.push(new Edge(samples, 'down', band, leastTripMs));
  }
  // One width for all, or the floors could not be compared.
  const smoothingMs = Math.max(
    Math.min((ups[longest] as Edge).smoothingMs, (downs[longest] as Edge).smoothingMs),
    stepMs / 4,
    1e-9,
  );
  for (const edge of [...ups, ...downs]) edge.setSmoothing(smoothingMs);

  const spanSeconds = Math.max(
    (localMs - ((routes[0] as Sample[])[0] as Sample).sentMs) / 1000,
    0.5,
  );
  const largestDrift = Math.min(LARGEST_DRIFT_AFTER_A_SECOND * spanSeconds ** 2, LARGEST_DRIFT);
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const { drift, driftError } = band;
    band = { ...averageAround(ups, downs, band, largestDrift), localMs };
    const settled =
      Math.abs(band.drift - drift) < 2 * driftError && band.driftError > driftError / 2;
    if (settled) break;
  }
  return band;
}

function averageAround(
  ups: readonly Edge[],
  downs: readonly Edge[],
  { drift, driftError }: Band,
  largestDrift: number,
): Omit<Band, 'localMs'> {
  const grid: (Candidate & { readonly width: number })[] = [];
  for (let step = -GRID_SIDE; step <= GRID_SIDE; step++) {
    const tried = drift + driftError * Math.sinh(step * GRID_STEP);
    const width = driftError * Math.cosh(step * GRID_STEP) * GRID_STEP;
    if (step === 0 || Math.abs(tried) <= largestDrift) {
      grid.push({ ...candidateAt(ups, downs, tried), width });
    }
  }
  const best = Math.max(...grid.map(({ logLikelihood }) => logLikelihood));
  const weights = grid.map(({ logLikelihood, width }) => Math.exp(logLikelihood - best) * width);
  const total = weights.reduce((sum, weight) => sum + weight);
  const mean = (value: (point: (typeof grid)[number]) => number): number =>
    grid.reduce(
      (sum, point, index) => sum + (value(point) * (weights[index] as number)) / total,
      0,
    );
  const meanDrift = mean((point) => point.drift);
  return {
    offsetMs: mean((point) => point.offsetMs),
    drift: meanDrift,
    driftError: Math.sqrt(mean((point) => (point.drift - meanDrift) ** 2 + point.width ** 2 / 12)),
  };
}
