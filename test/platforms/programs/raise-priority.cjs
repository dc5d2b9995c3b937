// Writes the name of each step to stderr before it takes it, so that Wine's trace can be divided.
const { writeSync } = require('node:fs');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { ms, requestPriority, sleep, sleepSync } = require('tickwright');

function step(name, action) {
  writeSync(2, `step: ${name}\n`);
  return action();
}

async function main() {
  const high = step('high', () => requestPriority('high'));
  const again = step('high again', () => requestPriority('high'));
  const realtime = step('realtime', () => requestPriority('realtime'));
  step('end realtime', realtime.release);
  step('end one high', again.release);
  const waiting = new AbortController();
  step('wait', () => sleep(ms(60_000), { signal: waiting.signal }).catch(() => {}));
  step('end high', high.release);
  step('nap', () => sleepSync(ms(5)));
  step('nap again', () => {
    for (let nap = 0; nap < 10; nap++) sleepSync(ms(5));
  });
  const job = "require('tickwright').requestPriority('realtime')";
  await step('worker', () => once(new Worker(job, { eval: true }), 'exit'));
  step('end', () => waiting.abort());
  console.log(JSON.stringify([high, again, realtime]));
}

void main();
