import { median } from './figures.ts';

function rounded(value: number): number {
  return Number(value.toPrecision(4));
}

/** A row for each contender. */
export function printTable<Result>(
  results: Record<string, Result>,
  columns: (result: Result) => Record<string, number>,
): void {
  const roundedColumns = (result: Result): object =>
    Object.fromEntries(
      Object.entries(columns(result)).map(([name, value]) => [name, rounded(value)]),
    );
  console.table(
    Object.fromEntries(
      Object.entries(results).map(([name, result]) => [name, roundedColumns(result)]),
    ),
  );
}

/** A row for each contender, with the median of each figure over its rounds. */
export function printMedians(results: Record<string, Record<string, number>[]>): void {
  printTable(results, (rounds) =>
    Object.fromEntries(
      Object.keys(rounds[0] ?? {}).map((column) => [
        column,
        median(rounds.map((round) => round[column] as number)),
      ]),
    ),
  );
}

export function printCosts(costsNs: Record<string, number[]>): void {
  printTable(costsNs, (rounds) => ({
    'best ns': Math.min(...rounds),
    'median ns': median(rounds),
  }));
}

export function printTarget(
  what: string,
  value: number,
  bound: 'at least' | 'at most',
  target: number,
): void {
  const met = bound === 'at least' ? value >= target : value <= target;
  console.log(
    `${met ? 'met   ' : 'MISSED'} ${what}: ${rounded(value)} (${bound} ${rounded(target)})`,
  );
}
