import { interleave, median, percentile } from '../figures.ts';
import { printTable, printTarget } from '../report.ts';
import { runTrial } from '../trial.ts';
import type { Method, Pacing } from '../trials/pacing.ts';

const METHODS: Method[] = [
  'setInterval',
  'nanotimer',
  'node-gameloop',
  'eco',
  'balanced',
  'exact',
  'no addon',
];

type Row = Record<'Hz held' | 'p50 µs' | 'p90 µs' | 'p99 µs' | 'worst µs' | 'CPU %', number>;

/** The errors of the intervals of all rounds together. */
function summarize(rounds: Pacing[]): Row {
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

async function measureAt(
  rate: number,
  rounds: number,
  seconds: number,
): Promise<Record<Method, Pacing[]>> {
  const results = await interleave(METHODS, rounds, (method) =>
    runTrial<Pacing>(
      'pacing',
      { method, rate, seconds },
      { TICKWRIGHT_NATIVE: method === 'no addon' ? '0' : '1' },
    ),
  );
  console.log(`${rate} Hz: the error of the interval, ${rounds} rounds of ${seconds} s`);
  printTable(results, summarize);
  return results;
}

export async function pacing(): Promise<void> {
  const results = await measureAt(60, 5, 4);
  const ratio = (column: keyof Row, above: Method, below: Method): [string, number] => [
    `${column}, ${above} / ${below}`,
    summarize(results[above])[column] / summarize(results[below])[column],
  ];
  printTarget(...ratio('p50 µs', 'setInterval', 'balanced'), 'at least', 50);
  printTarget(...ratio('p90 µs', 'balanced', 'node-gameloop'), 'at most', 1);
  printTarget(...ratio('CPU %', 'nanotimer', 'balanced'), 'at least', 30);
  printTarget(...ratio('CPU %', 'balanced', 'node-gameloop'), 'at most', 1);
  printTarget(...ratio('p90 µs', 'exact', 'nanotimer'), 'at most', 1);
  printTarget(...ratio('CPU %', 'nanotimer', 'exact'), 'at least', 5);
  await measureAt(128, 3, 2);
  await measureAt(1000, 3, 2);
}
