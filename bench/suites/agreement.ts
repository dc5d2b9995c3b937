import { setTimeout } from 'node:timers/promises';
import { printTarget } from '../report.ts';
import { nextMessage, startTrial } from '../trial.ts';
import type { Agreement } from '../trials/agreement.ts';

export async function agreement(): Promise<void> {
  const trial = startTrial('agreement', {});
  await nextMessage(trial);
  const result = nextMessage<Agreement>(trial);
  const stopsMs = [1, 3, 10, 30, 100, 300, 1000, 3000];
  for (const stopMs of stopsMs) {
    await setTimeout(300);
    trial.kill('SIGSTOP');
    await setTimeout(stopMs);
    trial.kill('SIGCONT');
  }
  const { readings, worstUs } = await result;
  console.log(`${readings} readings over 10 s, stopped and continued ${stopsMs.length} times`);
  printTarget('worst distance from performance.now(), µs', worstUs, 'at most', 5);
}
