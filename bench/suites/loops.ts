import { interleave, median, medianRatio } from '../figures.ts';
import { printTable, printTarget } from '../report.ts';
import { runTrial } from '../trial.ts';
import type { Loops, LoopsTask } from '../trials/loops.ts';

type Method = LoopsTask['method'];

const METHODS: readonly Method[] = ['setInterval', 'server', 'game'];
const COLUMNS = ['Hz held', 'CPU %', 'ns a frame', 'bytes a frame'] as const;

/** 1,000 loops at 60 Hz, beside as many intervals. */
export async function loops(): Promise<void> {
  const results = await interleave(METHODS, 3, (method) => runTrial<Loops>('loops', { method }));
  const figures = (method: Method, column: keyof Loops): number[] =>
    results[method].map((round) => round[column]);
  printTable(Object.fromEntries(METHODS.map((method) => [method, method])), (method) =>
    Object.fromEntries(COLUMNS.map((column) => [column, median(figures(method, column))])),
  );
  for (const method of ['server', 'game'] as const) {
    printTarget(`Hz held by ${method}`, median(figures(method, 'Hz held')), 'at least', 59.9);
    const ratio = medianRatio(figures(method, 'CPU %'), figures('setInterval', 'CPU %'));
    printTarget(`CPU %, ${method} / setInterval`, ratio, 'at most', 5);
  }
}
