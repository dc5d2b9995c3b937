import { quantile } from '../src/stats/sample.ts';

export function percentile(values: readonly number[], percent: number): number {
  return quantile(Float64Array.from(values).sort(), percent * 10);
}

export function median(values: readonly number[]): number {
  return percentile(values, 50);
}

/** The median over the rounds of one contender's figure divided by another's. */
export function medianRatio(above: readonly number[] = [], below: readonly number[] = []): number {
  return median(above.map((value, round) => value / (below[round] ?? Number.NaN)));
}

/** Runs every contender once in each round, starting with another each time. */
export async function interleave<Name extends string, Result>(
  names: readonly Name[],
  rounds: number,
  run: (name: Name) => Result | Promise<Result>,
): Promise<Record<Name, Result[]>> {
  const results = {} as Record<Name, Result[]>;
  for (const name of names) results[name] = [];
  for (let round = 0; round < rounds; round++) {
    const first = round % names.length;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      results[name].push(await run(name));
    }
  }
  return results;
}
