// A hitch is a frame that took over 1.5 times the median of its neighbours. Unlike the median of a
// whole history, that follows a change of frame rate.

/** Halfway between a frame that made its refresh and one that missed it. */
const HITCH_FACTOR = 1.5;
/** Neighbours on each side. A slow spell of more frames than this is a new rate, and no hitch. */
const REACH = 10;

/** The positions of the hitches, in order. */
export function findHitches(frameTimes: Float64Array): number[] {
  const found: number[] = [];
  for (let start = 0; start < frameTimes.length; start += REACH + 1) {
    const end = Math.min(start + REACH + 1, frameTimes.length);
    // The others of a full block are half of a frame's neighbours, which rules most frames out.
    const limit = end - start > REACH ? least(frameTimes, start, end) * HITCH_FACTOR : 0;
    for (let at = start; at < end; at++) {
      if ((frameTimes[at] as number) > limit && isHitch(frameTimes, at)) found.push(at);
    }
  }
  return found;
}

/** The median of a frame's neighbours. Of two middle values it is the higher. */
export function medianAround(values: Float64Array, at: number): number {
  const first = firstNeighbour(at, values.length);
  const around = values.slice(first, first + 2 * REACH + 1);
  // Sorting the frame itself to the front leaves it out, and moves the middle up by a half.
  around[at - first] = Number.NEGATIVE_INFINITY;
  return around.sort()[Math.ceil(around.length / 2)] ?? 0;
}

/** Counting the neighbours that are much quicker gives the median's answer without a sort. */
function isHitch(frameTimes: Float64Array, at: number): boolean {
  const frameTime = frameTimes[at] as number;
  const first = firstNeighbour(at, frameTimes.length);
  const last = Math.min(first + 2 * REACH, frameTimes.length - 1);
  let quicker = 0;
  for (let other = first; other <= last; other++) {
    quicker += Number((frameTimes[other] as number) * HITCH_FACTOR < frameTime);
  }
  return quicker * 2 > last - first;
}

/** Near an end, the neighbours that one side lacks come from the other. */
function firstNeighbour(at: number, frames: number): number {
  return Math.max(Math.min(at - REACH, frames - 2 * REACH - 1), 0);
}

function least(values: Float64Array, start: number, end: number): number {
  let found = Number.POSITIVE_INFINITY;
  for (let at = start; at < end; at++) found = Math.min(found, values[at] as number);
  return found;
}
