import process from 'node:process';
import { parentPort, workerData } from 'node:worker_threads';
import {
  diagnostics,
  every,
  hz,
  ms,
  now,
  seconds,
  sleep,
  sleepSync,
} from '../../dist/node/index.mjs';

const report = () => parentPort.postMessage({ native: diagnostics().native, ticks: now().ticks });

const jobs = {
  read: report,
  tick() {
    every(hz(1000), ({ index, skipped }) => index - skipped === 1 && report());
  },
  sleep() {
    sleep(seconds(3600));
    report();
  },
  block() {
    report();
    sleepSync(seconds(3600));
  },
  exitInTick() {
    every(hz(1000), () => process.exit(7));
  },
  finish() {
    every(hz(1000), () => {}, { ref: false });
    sleep(ms(5));
  },
};

jobs[workerData]();
