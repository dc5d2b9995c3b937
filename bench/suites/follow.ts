import { median, percentile } from '../figures.ts';
import { LATER_NETWORKS, NETWORKS, OTHER_NETWORKS } from '../follow/networks.ts';
import { printTable, printTarget } from '../report.ts';
import { runTrial } from '../trial.ts';
import type { Run } from '../trials/follow-accuracy.ts';

const SEEDS = 10;

type Runs = Record<string, Run[]>;

function errorMs(runs: readonly Run[] = []): number {
  return percentile(
    runs.flatMap(({ errorsMs }) => errorsMs),
    95,
  );
}

function bestPeerMs({ tickwright: _, ...peers }: Runs): number {
  return Math.min(...Object.values(peers).map(errorMs));
}

function latePercents({ tickwright = [] }: Runs): number[] {
  return tickwright.map(({ latePercent = Number.NaN }) => latePercent);
}

function mean(values: readonly number[]): number {
  return values.reduce((total, value) => total + value) / values.length;
}

/** A simulation, so its figures are the same on any machine, however busy. */
export async function follow(): Promise<void> {
  const results: Record<string, Runs> = {};
  for (const name of Object.keys({ ...NETWORKS, ...OTHER_NETWORKS, ...LATER_NETWORKS })) {
    results[name] = await runTrial('follow-accuracy', { name, seeds: SEEDS });
  }
  console.log(`95th percentile of the error in ms, in minutes 2 to 5 of ${SEEDS} runs`);
  printTable(results, (runs) => ({
    ...Object.fromEntries(Object.entries(runs).map(([name, own]) => [name, errorMs(own)])),
    "tickwright's worst run": Math.max(...(runs.tickwright ?? []).map((run) => errorMs([run]))),
    'late inputs %': mean(latePercents(runs)),
    'in the worst run': Math.max(...latePercents(runs)),
  }));

  const of = (name: string): Runs => results[name] as Runs;
  printTarget(
    'jitter of 20 ms, error in ms',
    errorMs(of('jitter of 20 ms').tickwright),
    'at most',
    1,
  );
  printTarget(
    'congested uplink, error in ms',
    errorMs(of('congested uplink').tickwright),
    'at most',
    0.5,
  );
  for (const name of Object.keys(NETWORKS)) {
    const ratio = errorMs(of(name).tickwright) / bestPeerMs(of(name));
    printTarget(
      `${name}, error / the best peer's`,
      ratio,
      'at most',
      name === 'no hard floor' ? 1 : 0.5,
    );
    // Each of a line's first two slow spells comes as a surprise, and costs about a point.
    const latePercent = name === 'congested uplink' ? 2.3 : 2;
    printTarget(`${name}, late inputs in %`, mean(latePercents(of(name))), 'at most', latePercent);
  }
  for (const name of Object.keys(of('LAN'))) {
    const rates = Object.values(results).flatMap((runs) =>
      (runs[name] ?? []).map((run) => run.pingsPerSecond),
    );
    printTarget(
      `${name}, most pings a second (median ${median(rates).toFixed(2)})`,
      Math.max(...rates),
      'at most',
      1.25,
    );
  }
  const ours = Object.values(results).flatMap(({ tickwright = [] }) => tickwright);
  const breaches = ours.reduce((total, { boundBreaches = Number.NaN }) => total + boundBreaches, 0);
  printTarget('readings outside errorBoundMs', breaches, 'at most', 0);
}
