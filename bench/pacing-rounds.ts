import { interleave, median, percentile } from './figures.ts';
import { whileBusy } from './load.ts';
import { printTable } from './report.ts';
import { runTrial } from './trial.ts';
import type { Method, Pacing } from './trials/pacing.ts';

export interface Conditions {
  readonly rate: number;
  readonly rounds: number;
  readonly seconds: number;
  readonly busyPerCore?: number;
  readonly workMs?: number;
}

type Row = Record<'Hz held' | 'p50 µs' | 'p90 µs' | 'p99 µs' | 'worst µs' | 'CPU %', number>;

/** The name and the value of one method's figure over another's. */
export type Ratio = (column: keyof Row, above: Method, below: Method) => [string, number];

/** The errors of the intervals of all rounds together. */
export function summarize(rounds: Pacing[]): Row {
  const errorsUs = rounds.flatMap((round) => round.errorsUs);
  return {
    'Hz held': median(rounds.map((round) => (round.errorsUs.length + 1) / round.seconds)),
    'p50 µs': median(errorsUs),
    'p90 µs': percentile(errorsUs, 90),
    'p99 µs': percentile(errorsUs, 99),
    'worst µs': percentile(errorsUs, 100),
    'CPU %': median(rounds.map((round) => round.cpuPercent)),
  };
}

/** Measures the methods in interleaved rounds, and prints their table. */
export async function comparePacing(
  methods: readonly Method[],
  conditions: Conditions,
): Promise<Ratio> {
  const { rate, rounds, seconds, busyPerCore = 0, workMs = 0 } = conditions;
  const results = await whileBusy(busyPerCore, () =>
    interleave(methods, rounds, (method) =>
      runTrial<Pacing>(
        'pacing',
        { method, rate, seconds, workMs },
        { TICKWRIGHT_NATIVE: method === 'no addon' ? '0' : '1' },
      ),
    ),
  );
  console.log(
    `${rate} Hz, ${busyPerCore} busy processes a core, ${workMs} ms of work a tick: ` +
      `the error of the interval, ${rounds} rounds of ${seconds} s`,
  );
  printTable(results, summarize);
  return (column, above, below): [string, number] => [
    `${column}, ${above} / ${below}`,
    summarize(results[above])[column] / summarize(results[below])[column],
  ];
}
