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
