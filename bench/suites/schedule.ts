import { medianRatio } from '../figures.ts';
import { printCosts, printTarget } from '../report.ts';
import { runTrial } from '../trial.ts';

const TARGETS: readonly [above: string, below: string, most: number][] = [
  ['snapshot and restore, cooldowns', 'structuredClone, cooldowns', 1],
  ['snapshot and restore, mixed', 'structuredClone, mixed', 1],
  // The logarithm doubles, where a linear cost would grow a thousandfold. The rest is cache misses.
  ['1,000,000 keys', '1,000 keys', 10],
  ['one key of 1,000,000', 'one key of 1,000', 3],
];

export async function schedule(): Promise<void> {
  const costsNs = await runTrial<Record<string, number[]>>('schedule');
  printCosts(costsNs);
  for (const [above, below, most] of TARGETS) {
    printTarget(
      `${above} / ${below}`,
      medianRatio(costsNs[above], costsNs[below]),
      'at most',
      most,
    );
  }
}
