import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { countHandles } from '../resources.ts';
import { programTask, runCheck, seededRandom } from '../task.ts';

const { quick, seed } = programTask();
const random = seededRandom(seed);
const LOAD = `const t = require(${JSON.stringify(require.resolve('tickwright'))});`;
const READY = "require('node:worker_threads').parentPort.postMessage(0);";

/** Each says that it is ready at the stage where it is to be terminated. */
const STAGES = [
  `${READY} ${LOAD} t.every(t.hz(1000), () => {});`,
  `${LOAD} ${READY} for (;;) { t.openClock('tsc').close(); t.sleep(t.ms(1)); }`,
  `${LOAD} t.every(t.hz(1000), () => { ${READY} });`,
  `${LOAD} t.every(t.hz(1000), () => { ${READY} }, { precision: 'exact' });`,
  `${LOAD} t.every(t.hz(1000), () => { ${READY} for (;;); });`,
  `${LOAD} t.sleep(t.seconds(100)); ${READY}`,
  `${LOAD} t.sleep(t.ms(1)); ${READY} t.sleepSync(t.seconds(100));`,
  `${LOAD} new t.GameLoop({ targetFps: Infinity }).start(); ${READY}`,
];

async function startAndTerminate(source: string): Promise<void> {
  const worker = new Worker(source, { eval: true });
  await once(worker, 'message');
  await setTimeout(random() * 12);
  await worker.terminate();
}

runCheck(async () => {
  // Node keeps some threads and descriptors from its first worker on.
  await startAndTerminate(READY);
  const before = countHandles();
  const total = quick ? 56 : 500;
  // Now alone and now together, because the addon is unloaded whenever the last one ends.
  for (let started = 0; started < total; ) {
    const size = Math.min(1 + Math.floor(random() * 4), total - started);
    const batch = Array.from({ length: size }, () => STAGES[started++ % STAGES.length] as string);
    await Promise.all(batch.map(startAndTerminate));
  }
  await setTimeout(200);
  console.log({ workers: total, before, after: countHandles() });
  assert.deepEqual(countHandles(), before);
  assert.doesNotMatch(readFileSync('/proc/self/maps', 'utf8'), /tickwright[^/]*\.node$/m);
});
