export interface Task {
  /** The short version, for CI. */
  readonly quick: boolean;
  readonly seed: number;
}

export function programTask(): Task {
  return JSON.parse(process.argv[2] as string);
}

/** Repeatable numbers in [0, 1), from a linear congruential generator. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return (): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Fails also if the program runs out of work before `check` has settled. */
export function runCheck(check: () => Promise<void>): void {
  process.exitCode = 1;
  void check().then(() => {
    process.exitCode = 0;
  });
}
