export function sum(values: Float64Array): number {
  return values.reduce((total, value) => total + value, 0);
}

/** By nearest rank: the least value that `perMille` thousandths are at or below. 0 if empty. */
export function quantile(sorted: ArrayLike<number>, perMille: number): number {
  return sorted[Math.max(Math.ceil((sorted.length * perMille) / 1000), 1) - 1] ?? 0;
}

/** 0 instead of NaN or Infinity, so that a readout never shows those. */
export function share(part: number, whole: number): number {
  return whole > 0 ? part / whole : 0;
}
