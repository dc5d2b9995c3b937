// Takes and gives back the timer resolution in every way, and prints the count after each.

const { once } = require('node:events');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
const { diagnostics, ms, openClock, requestTimerResolution } = require('tickwright');

const counts = {};

function count(stage) {
  counts[stage] = diagnostics().timerResolutionHolders;
}

async function withWorker(ending, end) {
  const worker = new Worker(__filename);
  await once(worker, 'message');
  count(`before a worker ${ending}`);
  const exited = once(worker, 'exit');
  end(worker);
  await exited;
  count(`after a worker ${ending}`);
}

async function main() {
  count('at the start');
  const first = requestTimerResolution(ms(1));
  const second = requestTimerResolution(ms(2));
  count('with two holders');
  first.release();
  first.release();
  count('after one released twice');
  await withWorker('returns', (worker) => worker.postMessage('return'));
  await withWorker('exits', (worker) => worker.postMessage('exit'));
  await withWorker('is terminated', (worker) => worker.terminate());
  second.release();
  count('after the last release');
  const clock = openClock('timegettime');
  count('while timegettime is open');
  clock.close();
  count('once it is closed');
  console.log(JSON.stringify({ granted: first.granted && second.granted, counts }));
}

if (isMainThread) {
  main();
} else {
  requestTimerResolution(ms(3));
  globalThis.openClock = openClock('timegettime');
  parentPort.once('message', (order) => order === 'exit' && process.exit());
  parentPort.postMessage('holding');
}
