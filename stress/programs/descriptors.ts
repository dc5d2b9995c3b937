import assert from 'node:assert/strict';
import { closeSync, openSync } from 'node:fs';
import { diagnostics, ms, now, sleep, sleepSync } from 'tickwright';
import { runCheck } from '../task.ts';

runCheck(async () => {
  const descriptors: number[] = [];
  assert.throws(() => {
    for (;;) descriptors.push(openSync('/dev/null', 'r'));
  }, /EMFILE/);

  for (const wait of [sleep, sleepSync]) {
    const start = now();
    await wait(ms(20));
    assert(now().sub(start).gte(ms(20)));
  }
  for (const descriptor of descriptors) closeSync(descriptor);

  const { native, waker, reason } = diagnostics();
  console.log(reason);
  assert.deepEqual({ native, waker }, { native: true, waker: 'setTimeout' });
  assert.match(reason, /timerfd_create failed/);
});
