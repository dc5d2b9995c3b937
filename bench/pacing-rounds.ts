import { interleave, median, percentile } from './figures.ts';
import { whileBusy } from './load.ts';
import { buildRelease } from './release.ts';
import { printTable } from './report.ts';
import { runTrial } from './trial.ts';
import type { Method, Pacing } from './trials/pacing.ts';

export interface Conditions {
  readonly rate: number;
  readonly rounds: number;
  readonly seconds: number;
  readonly busyPerCore?: number;
  readonly workMs?: number;
  readonly warmUpSeconds?: number;
}

type Row = Record<
  'Hz held' | 'p50 µs' | 'p90 µs' | 'p99 µs' | '% over 1 ms' | 'CPU %' | 'bytes a call',
  number
>;

export interface Comparison {
  readonly rows: Record<Method, Row>;
  /** The name and the value of one method's figure over another's. */
  readonly ratio: (column: keyof Row, above: Method, below: Method) => [string, number];
}

/** The errors of the intervals of all rounds together. */
export function summarize(rounds: Pacing[]): Row {
  const errorsUs = rounds.flatMap((round) => round.errorsUs);
  return {
    'Hz held': median(rounds.map((round) => (round.errorsUs.length + 1) / round.seconds)),
    'p50 µs': median(errorsUs),
    'p90 µs': percentile(errorsUs, 90),
    'p99 µs': percentile(errorsUs, 99),
    '% over 1 ms': (100 * errorsUs.filter((errorUs) => errorUs > 1000).length) / errorsUs.length,
    'CPU %': median(rounds.map((round) => round.cpuPercent)),
    'bytes a call': median(rounds.map((round) => round.allocatedBytes / round.errorsUs.length)),
  };
}

/** Measures the methods in interleaved rounds, and prints their table. */
export async function comparePacing(
  methods: readonly Method[],
  conditions: Conditions,
): Promise<Comparison> {
  const { rate, rounds, seconds, busyPerCore = 0, workMs = 0, warmUpSeconds = 1.5 } = conditions;
  const releaseOf = (method: Method): string | undefined =>
    method.startsWith('released') ? buildRelease() : undefined;
  const results = await whileBusy(busyPerCore, () =>
    interleave(methods, rounds, (method) =>
      runTrial<Pacing>(
        'pacing',
        { method, rate, seconds, workMs, warmUpSeconds, release: releaseOf(method) },
        { TICKWRIGHT_NATIVE: method === 'no addon' ? '0' : '1' },
      ),
    ),
  );
  console.log(
    `${rate} Hz, ${busyPerCore} busy processes a core, ${workMs} ms of work a tick: ` +
      `the error of the interval, ${rounds} rounds of ${seconds} s`,
  );
  const rows = Object.fromEntries(
    methods.map((method) => [method, summarize(results[method])]),
  ) as Record<Method, Row>;
  printTable(rows, (row) => row);
  return {
    rows,
    ratio: (column, above, below): [string, number] => [
      `${column}, ${above} / ${below}`,
      rows[above][column] / rows[below][column],
    ],
  };
}
