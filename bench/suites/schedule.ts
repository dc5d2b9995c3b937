import { medianRatio } from '../figures.ts';
import { printCosts, printTarget } from '../report.ts';
import { runTrial } from '../trial.ts';

export async function schedule(): Promise<void> {
  const costsNs = await runTrial<Record<string, number[]>>('schedule');
  printCosts(costsNs);
  const compare = (above: string, below: string, most: number): void =>
    printTarget(
      `${above} / ${below}`,
      medianRatio(costsNs[above], costsNs[below]),
      'at most',
      most,
    );
  for (const kind of ['cooldowns', 'mixed']) {
    compare(`snapshot and restore, ${kind}`, `structuredClone, ${kind}`, 1);
  }
  // The logarithm doubles, where a linear cost would grow a thousandfold. The rest is cache misses.
  compare('1,000,000 keys', '1,000 keys', 10);
  compare('one key of 1,000,000', 'one key of 1,000', 3);
}
