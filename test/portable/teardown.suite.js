import assert from 'node:assert/strict';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

const start = (job) => new Worker(new URL('./worker.js', import.meta.url), { workerData: job });

async function terminateDuring(job) {
  const worker = start(job);
  await once(worker, 'message');
  const exited = once(worker, 'exit');
  await worker.terminate();
  assert.equal(typeof (await exited)[0], 'number');
}

export default {
  'a worker can be terminated while a ticker runs': () => terminateDuring('tick'),

  'a worker can be terminated during a long sleep': () => terminateDuring('sleep'),

  'a worker can be terminated inside sleepSync': () => terminateDuring('block'),

  async 'a worker can exit inside a tick'() {
    assert.deepEqual(await once(start('exitInTick'), 'exit'), [7]);
  },

  async "a worker ends by itself when only an unref'd ticker is left"() {
    assert.deepEqual(await once(start('finish'), 'exit'), [0]);
  },
};
