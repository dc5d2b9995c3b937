import { interleave, medianRatio } from '../figures.ts';
import { buildRelease } from '../release.ts';
import { printMedians, printTarget } from '../report.ts';
import { runTrial } from '../trial.ts';
import type { Loops, LoopsTask } from '../trials/loops.ts';

/** 1,000 loops at 60 Hz, beside as many intervals. */
export async function loops(): Promise<void> {
  const tasks = {
    setInterval: { method: 'setInterval' },
    server: { method: 'server' },
    game: { method: 'game' },
    'released game': { method: 'game', release: buildRelease() },
  } satisfies Record<string, LoopsTask>;
  const names = Object.keys(tasks) as (keyof typeof tasks)[];
  const results = await interleave(names, 3, (name) => runTrial<Loops>('loops', tasks[name]));
  printMedians(results);
  const cpuOf = (rounds: Loops[]): number[] => rounds.map((round) => round['CPU %']);
  const ratio = medianRatio(cpuOf(results.game), cpuOf(results['released game']));
  printTarget('CPU %, game / released game', ratio, 'at most', 1);
}
