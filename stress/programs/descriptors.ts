// The alarm holds a descriptor only while something waits, and waits work with none to be had.

import assert from 'node:assert/strict';
import { closeSync, openSync } from 'node:fs';
import { setImmediate, setTimeout } from 'node:timers/promises';
import {
  answerPing,
  diagnostics,
  every,
  GameLoop,
  MediaClock,
  ms,
  now,
  openClock,
  Recorder,
  RemoteClock,
  requestPriority,
  Schedule,
  seconds,
  sleep,
  sleepSync,
  systemClock,
} from 'tickwright';
import { countHandles } from '../resources.ts';
import { programTask, runCheck } from '../task.ts';

const { quick } = programTask();
const SPAN = ms(2);

/** Each waits for at least `SPAN`, and then ends all that it began. */
const WAYS_TO_WAIT: Record<string, () => Promise<unknown>> = {
  sleep: (): Promise<void> => sleep(SPAN),
  sleepSync: async (): Promise<void> => sleepSync(SPAN),
  abort: (): Promise<void> =>
    assert.rejects(sleep(seconds(100), { signal: AbortSignal.timeout(4) })),
  ticker(): Promise<void> {
    const ticker = every(SPAN, () => ticker.stop());
    return ticker.done;
  },
  async 'opened clock'(): Promise<void> {
    const clock = openClock('monotonic');
    every(seconds(100), () => {}, { clock });
    await sleep(SPAN, { clock });
    clock.close();
  },
  async 'raised priority'(): Promise<void> {
    const priority = requestPriority('high');
    await sleep(SPAN);
    priority.release();
  },
  async schedule(): Promise<void> {
    const schedule = await new Promise<Schedule>((resolve) => {
      const made: Schedule = new Schedule({
        clock: systemClock,
        onEvent: (): void => resolve(made),
      });
      made.every('wave', SPAN);
    });
    schedule.clear();
  },
  async 'recorded loop'(): Promise<void> {
    const loop = new GameLoop({ fixedStep: SPAN });
    const recorder = new Recorder({ loop, history: 10 });
    loop.start();
    await sleep(SPAN, { clock: loop.gameClock });
    loop.stop();
    recorder.stop();
  },
  async 'remote clock'(): Promise<void> {
    const clock: RemoteClock = new RemoteClock({
      interval: ms(10),
      send: (ping): unknown => clock.receive(answerPing(ping)),
    });
    // Pings do not keep the process alive.
    const ticker = every(seconds(100), () => {}, { clock: systemClock });
    await clock.ready;
    new GameLoop({ follow: { clock: clock.ahead } }).start();
    await sleep(SPAN, { clock });
    ticker.stop();
    clock.close();
  },
  async 'media clock'(): Promise<void> {
    const clock = new MediaClock({ read: now });
    every(seconds(100), () => {}, { clock });
    await sleep(SPAN.mul(2), { clock });
    clock.close();
  },
};

async function waitInEveryWay(afterEach: (name: string) => void): Promise<void> {
  for (const [name, wait] of Object.entries(WAYS_TO_WAIT)) {
    const start = now();
    await wait();
    assert(now().sub(start).gte(SPAN), `${name} was early`);
    // The alarm closes when it rings 10 ms after the last wait. After a stall, timers come before it.
    await setImmediate();
    await setTimeout(20);
    await setImmediate();
    afterEach(name);
  }
}

async function waitWithNoDescriptors(): Promise<void> {
  const descriptors: number[] = [];
  assert.throws(() => {
    for (;;) descriptors.push(openSync('/dev/null', 'r'));
  }, /EMFILE/);
  await waitInEveryWay(() => {
    const { native, waker, reason } = diagnostics();
    assert.deepEqual({ native, waker }, { native: true, waker: 'setTimeout' });
    assert.match(reason, /timerfd_create failed/);
  });
  for (const descriptor of descriptors) closeSync(descriptor);
}

runCheck(async () => {
  const idle = countHandles();
  for (let round = 0; round < (quick ? 2 : 100); round++) {
    await waitWithNoDescriptors();
    await waitInEveryWay((name) => {
      assert.equal(diagnostics().waker, 'timerfd', 'the alarm did not come back');
      assert.deepEqual(countHandles(), idle, `${name} left something open`);
    });
  }
  const ticker = every(SPAN, () => {});
  await sleep(SPAN);
  const waiting = countHandles();
  ticker.stop();
  console.log({ idle, waiting });
  assert.deepEqual(waiting, { threads: idle.threads, descriptors: idle.descriptors + 1 });
});
