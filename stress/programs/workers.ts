import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { getPriority } from 'node:os';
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
  `${LOAD} ${READY} (async () => { for (;;) await t.sleep(t.ms(0.2)).then(() => new Promise((go) => setTimeout(go))); })();`,
  `${LOAD} t.requestPriority('realtime'); t.every(t.hz(100), () => { ${READY} }, { precision: 'eco' });`,
  `${LOAD} ${READY} for (;;) t.requestPriority('high').release();`,
  `${LOAD} const loop = new t.GameLoop({ fixedStep: t.hz(500), update() { Array(1e5).fill(0); } });
    new t.Recorder({ loop });
    new t.Schedule({ clock: loop.gameClock, onEvent() { ${READY} } }).every('wave', t.ms(3));
    loop.start();`,
  `${LOAD} const server = new t.RemoteClock({ send: (ping) => setImmediate(() => server.receive(t.answerPing(ping))) });
    t.sleep(t.seconds(100));
    server.ready.then(() => new t.GameLoop({ follow: { clock: server.ahead }, fixedUpdate() { ${READY} } }).start());`,
  `${LOAD} const clock = new t.MediaClock({ read: () => t.ms(Math.floor(t.nowMs() / 3) * 3) });
    t.every(t.hz(200), () => { ${READY} }, { clock });`,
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
  // A thread is still listed for a moment after it has been joined.
  await setTimeout(200);
  const before = countHandles();
  const priority = getPriority();
  const total = STAGES.length * (quick ? 4 : 40);
  // Now alone and now together, because the addon is unloaded whenever the last one ends.
  for (let started = 0; started < total; ) {
    const size = Math.min(1 + Math.floor(random() * 4), total - started);
    const batch = Array.from({ length: size }, () => STAGES[started++ % STAGES.length] as string);
    await Promise.all(batch.map(startAndTerminate));
  }
  await setTimeout(200);
  console.log({ workers: total, before, after: countHandles() });
  assert.deepEqual(countHandles(), before);
  assert.equal(getPriority(), priority, "a worker's priority reached this thread");
  assert.doesNotMatch(readFileSync('/proc/self/maps', 'utf8'), /tickwright[^/]*\.node$/m);
});
