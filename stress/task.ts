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

export function pickWith(random: () => number): <Item>(items: readonly Item[]) => Item {
  return <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)] as Item;
}

/** As after a trip through a file or a network. */
export function throughJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

/** Fails also if the program runs out of work before `check` has settled. */
export function runCheck(check: () => Promise<void>): void {
  process.exitCode = 1;
  void check().then(() => {
    process.exitCode = 0;
  });
}
