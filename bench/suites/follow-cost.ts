import { median, medianRatio } from '../figures.ts';
import { printCosts, printTarget } from '../report.ts';
import { runTrial } from '../trial.ts';

export async function followCost(): Promise<void> {
  const costsNs = await runTrial<Record<string, number[]>>('follow-cost');
  printCosts(costsNs);
  for (const name of ['RemoteClock now()', 'RemoteClock ahead.now()']) {
    printTarget(`${name} / now()`, medianRatio(costsNs[name], costsNs['now()']), 'at most', 3);
  }
  for (const name of ['a pong, hard floor', 'a pong, no hard floor']) {
    printTarget(`${name}, in ms`, median(costsNs[name] ?? []) / 1e6, 'at most', 0.1);
  }
}
