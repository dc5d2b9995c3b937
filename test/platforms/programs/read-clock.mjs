// Prints readings in milliseconds, from performance.now(), nowMs() and now() in turn.

import { now, nowMs } from 'tickwright/browser';

const readings = [performance.now()];
while (readings.at(-1) < readings[0] + 2) {
  readings.push(nowMs(), now().toMilliseconds(), performance.now());
}
console.log(JSON.stringify(readings));
