import { medianRatio } from '../figures.ts';
import { printCosts, printTable, printTarget } from '../report.ts';
import { runTrial } from '../trial.ts';
import type { Loops } from '../trials/loops.ts';

export async function loop(): Promise<void> {
  const costsNs = await runTrial<Record<string, number[]>>('frames');
  printCosts(costsNs);
  const compare = (above: string, below: string, most: number): void =>
    printTarget(
      `${above} / ${below}`,
      medianRatio(costsNs[above], costsNs[below]),
      'at most',
      most,
    );
  compare('GameLoop frame', 'performance.now()', 15);
  compare('Profiler section', 'performance.now()', 2);
  compare('Profiler section', 'mark and measure', 0.1);

  const loops = await runTrial<Loops>('loops');
  printTable({ '1,000 loops': loops }, (row) => row);
  printTarget('Hz held', loops['Hz held'], 'at least', 59.9);
  printTarget('CPU %', loops['CPU %'], 'at most', 25);
  printTarget('KB a loop at the start', loops['KB at the start'], 'at most', 20);
  printTarget(
    'KB a loop gained once full',
    loops['KB 10 s later'] - loops['KB when full'],
    'at most',
    0.1,
  );
}
