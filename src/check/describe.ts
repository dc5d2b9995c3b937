const LONGEST_QUOTE = 40;

/** Names a value in an error message, briefly, and without running any of the value's own code. */
export function describe(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(
      value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value,
    );
  }
  if (typeof value === 'bigint') {
    return BigInt.asIntN(128, value) === value ? `${value}n` : 'a huge bigint';
  }
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'object' && value !== null) return 'an object';
  return String(value);
}

/** What was thrown, as one line of a `reason`. */
export function reasonOf(error: unknown): string {
  const message = (error as Partial<Error> | null | undefined)?.message ?? error;
  return String(message).trim().replace(/\s+/g, ' ');
}
