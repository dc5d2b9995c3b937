export function sum(values: Float64Array): number {
  let total = 0;
  // Several times as fast as reduce() or for…of.
  for (let at = 0; at < values.length; at++) total += values[at] as number;
  return total;
}

/** Where a quantile stands among `count` sorted values, by nearest rank. */
export function quantilePosition(count: number, perMille: number): number {
  return Math.max(Math.ceil((count * perMille) / 1000), 1) - 1;
}

/** By nearest rank: the least value that `perMille` thousandths are at or below. 0 if empty. */
export function quantile(sorted: ArrayLike<number>, perMille: number): number {
  return sorted[quantilePosition(sorted.length, perMille)] ?? 0;
}

/**
 * Quickselect: moves to `position` the value that a sort would put there, with none greater before
 * it and none smaller after it.
 */
export function select(values: Float64Array, position: number): void {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    // At random, so that no pattern of frames takes quadratic time.
    const pivot = values[low + Math.floor(Math.random() * (high - low + 1))] as number;
    let left = low;
    let right = high;
    while (left <= right) {
      while ((values[left] as number) < pivot) left++;
      while ((values[right] as number) > pivot) right--;
      if (left > right) break;
      const moved = values[left] as number;
      values[left++] = values[right] as number;
      values[right--] = moved;
    }
    if (position <= right) high = right;
    else if (position >= left) low = left;
    else return;
  }
}

/** 0 instead of NaN or Infinity, so that a readout never shows those. */
export function share(part: number, whole: number): number {
  return whole > 0 ? part / whole : 0;
}
