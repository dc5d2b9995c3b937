// What Math does for numbers only.

export function lesser(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

export function greater(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}

/** Brings `value` into `[0, length)`, also from below zero, where `%` would not. */
export function wrap(value: bigint, length: bigint): bigint {
  const rest = value % length;
  return rest < 0n ? rest + length : rest;
}
