import { comparePacing } from '../pacing-rounds.ts';
import { printTarget } from '../report.ts';
import type { Method } from '../trials/pacing.ts';

const TIMEOUT = 're-aimed setTimeout';
const METHODS: Method[] = [TIMEOUT, 'balanced', 'exact', 'realtime'];

/** Pacing on shared cores. The 'realtime' method needs the right to that priority. */
export async function busy(): Promise<void> {
  for (const rate of [60, 128]) {
    const methods: Method[] = rate === 60 ? [...METHODS, 'node-gameloop'] : METHODS;
    for (const busyPerCore of [1, 2]) {
      const ratio = await comparePacing(methods, { rate, busyPerCore, rounds: 3, seconds: 4 });
      printTarget(...ratio('p90 µs', 'balanced', TIMEOUT), 'at most', 0.1);
      printTarget(...ratio('p90 µs', 'exact', 'balanced'), 'at most', 1);
      printTarget(...ratio('p99 µs', 'realtime', TIMEOUT), 'at most', 0.1);
    }
  }
  for (const busyPerCore of [1, 2]) {
    await comparePacing(METHODS, { rate: 60, busyPerCore, workMs: 2, rounds: 2, seconds: 4 });
  }
}
