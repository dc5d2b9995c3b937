import { comparePacing } from '../pacing-rounds.ts';
import { printTarget } from '../report.ts';
import type { Method } from '../trials/pacing.ts';

const PEERS: Method[] = ['setInterval', 're-aimed setTimeout', 'nanotimer'];
const OURS: Method[] = ['eco', 'balanced', 'exact', 'no addon'];

export async function pacing(): Promise<void> {
  const { ratio } = await comparePacing([...PEERS, 'node-gameloop', ...OURS], {
    rate: 60,
    rounds: 3,
    seconds: 4,
  });
  printTarget(...ratio('p50 µs', 'setInterval', 'balanced'), 'at least', 50);
  printTarget(...ratio('p90 µs', 'balanced', 'node-gameloop'), 'at most', 1);
  printTarget(...ratio('CPU %', 'nanotimer', 'balanced'), 'at least', 40);
  printTarget(...ratio('CPU %', 'balanced', 'node-gameloop'), 'at most', 1);
  // node-gameloop cannot run faster than about 60 Hz.
  await comparePacing([...PEERS, ...OURS], { rate: 1000, rounds: 2, seconds: 1 });
}
