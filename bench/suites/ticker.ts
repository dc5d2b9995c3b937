import { comparePacing } from '../pacing-rounds.ts';
import { printCosts, printTarget } from '../report.ts';
import { runTrial } from '../trial.ts';

const TIMEOUT = 're-aimed setTimeout';

/** What most programs have: one ticker or one loop, in code that V8 has not optimised yet. */
export async function ticker(): Promise<void> {
  const { ratio, rows } = await comparePacing(
    [TIMEOUT, 'eco', 'balanced', 'loop', 'released eco', 'released balanced', 'released loop'],
    { rate: 128, rounds: 3, seconds: 5, warmUpSeconds: 0 },
  );
  printTarget(...ratio('CPU %', 'eco', TIMEOUT), 'at most', 1.25);
  printTarget(...ratio('CPU %', 'balanced', TIMEOUT), 'at most', 2);
  printTarget(...ratio('p50 µs', 'balanced', 'released balanced'), 'at most', 1);
  printTarget(...ratio('p90 µs', 'balanced', 'released balanced'), 'at most', 1);
  printTarget('bytes a tick, eco', rows.eco['bytes a call'], 'at most', 1500);
  printTarget('bytes a tick, balanced', rows.balanced['bytes a call'], 'at most', 1500);
  printTarget('bytes a frame', rows.loop['bytes a call'], 'at most', 2000);

  console.log('Setting one wait and cancelling it, a turn of the event loop each');
  printCosts(await runTrial('set-and-cancel'));
}
