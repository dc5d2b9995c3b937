import { comparePacing } from '../pacing-rounds.ts';
import { printTarget } from '../report.ts';
import type { Method } from '../trials/pacing.ts';

const TIMEOUT = 're-aimed setTimeout';
const METHODS: Method[] = [TIMEOUT, 'node-gameloop', 'balanced', 'responsive', 'realtime'];

/** Pacing on shared cores. The 'realtime' method needs the right to that priority. */
export async function busy(): Promise<void> {
  for (const workMs of [2, 0]) {
    for (const busyPerCore of [1, 2]) {
      const conditions = { rate: 60, busyPerCore, workMs, rounds: workMs > 0 ? 3 : 2, seconds: 4 };
      const { ratio } = await comparePacing(METHODS, conditions);
      if (busyPerCore > 1 || workMs === 0) continue;
      printTarget(...ratio('% over 1 ms', 'balanced', TIMEOUT), 'at most', 0.2);
    }
  }
}
