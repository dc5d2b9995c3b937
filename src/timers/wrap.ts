/** Brings `ticks` into `[0, length)`, also from below zero, where `%` would not. */
export function wrap(ticks: bigint, length: bigint): bigint {
  const rest = ticks % length;
  return rest < 0n ? rest + length : rest;
}
