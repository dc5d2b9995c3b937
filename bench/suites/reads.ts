import { execFileSync } from 'node:child_process';
import { medianRatio } from '../figures.ts';
import { printCosts, printTarget } from '../report.ts';
import { BUILT, runTrial } from '../trial.ts';

export async function reads(): Promise<void> {
  const floorProgram = `${BUILT}/rdtsc`;
  execFileSync('cc', ['-O2', '-o', floorProgram, 'bench/rdtsc.c']);
  const costsNs = await runTrial<Record<string, number[]>>('reads', { floorProgram });
  printCosts(costsNs);
  const compare = (
    above: string,
    below: string,
    bound: 'at least' | 'at most',
    target: number,
  ): void =>
    printTarget(`${above} / ${below}`, medianRatio(costsNs[above], costsNs[below]), bound, target);
  compare('performance.now()', 'nowMs()', 'at least', 2.3);
  compare('nowMs()', 'rdtsc in C', 'at most', 1.5);
  compare('process.hrtime.bigint()', 'now()', 'at least', 1.25);
  compare('process.hrtime.bigint(), stored', 'now(), stored', 'at least', 1.25);
}
