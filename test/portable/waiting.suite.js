import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import process from 'node:process';
import {
  diagnostics,
  every,
  GameTime,
  hz,
  ms,
  now,
  seconds,
  sleep,
  sleepSync,
  sleepUntil,
  systemClock,
  ticks,
} from '../../dist/node/index.mjs';

const PRECISIONS = ['eco', 'balanced', 'exact'];
const WAKERS = { linux: /^timerfd$/, darwin: /^kqueue$/, win32: /waitable timer/ };

export default {
  async 'waits use the expected waker'() {
    await sleep(ms(1));
    const native = process.env.TICKWRIGHT_NATIVE !== '0';
    assert.match(diagnostics().waker, native ? WAKERS[process.platform] : /^setTimeout$/);
  },

  async 'none of 2,000 sleeps of 1 ms is shorter'() {
    const chain = async (precision) => {
      for (let count = 0; count < 500; count++) {
        const start = now();
        await sleep(ms(1), { precision });
        assert.ok(now().sub(start).gte(ms(1)));
      }
    };
    await Promise.all([...PRECISIONS, undefined].map(chain));
  },

  'sleepSync is never short'() {
    for (const span of [ms(-1), ms(0), ms(0.01), ms(0.3), ms(2), ms(120)]) {
      const start = now();
      sleepSync(span);
      assert.ok(now().sub(start).gte(span));
    }
  },

  async 'a ticker is never early, keeps to its grid, and runs or counts every beat'() {
    for (const precision of PRECISIONS) {
      const start = now();
      const seen = [];
      const onTick = (tick) => {
        seen.push({ ...tick, at: now() });
        if (tick.index >= 30) ticker.stop();
      };
      const ticker = every(hz(300), onTick, { precision, start });
      await ticker.done;
      let beats = 0;
      for (const { index, due, late, skipped, at } of seen) {
        beats += 1 + skipped;
        assert.equal(index, beats);
        assert.deepEqual(due, start.add(hz(300).timeOf(index)));
        assert.ok(late.gte(GameTime.ZERO) && at.gte(due.add(late)));
      }
      assert.ok(beats >= 30);
    }
  },

  async 'ticks can be iterated'() {
    for await (const { index, due } of ticks(hz(500))) {
      assert.ok(now().gte(due));
      if (index >= 5) break;
    }
  },

  async 'equal deadlines run in the order set, with promise jobs in between'() {
    const deadline = now().add(ms(5));
    const log = [];
    for (const precision of ['exact', 'eco', 'balanced']) {
      const callback = async () => {
        log.push(precision);
        await null;
        await null;
        log.push(`${precision} job`);
      };
      systemClock.wakeAt(deadline, callback, { precision });
    }
    await sleepUntil(deadline);
    assert.deepEqual(log, ['exact', 'exact job', 'eco', 'eco job', 'balanced', 'balanced job']);
  },

  async 'a deadline that has passed does not call back at once'() {
    let woken = false;
    systemClock.wakeAt(GameTime.MIN_VALUE, () => {
      woken = true;
    });
    await null;
    assert.equal(woken, false);
    await sleep(ms(-1));
    assert.equal(woken, true);
  },

  async 'AsyncLocalStorage reaches each callback'() {
    const storage = new AsyncLocalStorage();
    const start = now();
    const seen = [];
    const follow = (name) => {
      const ticker = every(
        ms(2),
        ({ index }) => {
          seen.push(storage.getStore() === name);
          if (index === 3) ticker.stop();
        },
        { start, missed: 'burst' },
      );
      return ticker.done;
    };
    await Promise.all(['a', 'b'].map((name) => storage.run(name, follow, name)));
    assert.deepEqual(seen, Array(6).fill(true));
  },

  async 'a very long sleep waits, and can be aborted'() {
    const controller = new AbortController();
    const { signal } = controller;
    const sleeps = [seconds(30 * 86_400), GameTime.MAX_VALUE].map((span) =>
      sleep(span, { signal }),
    );
    assert.equal(await Promise.race([...sleeps, sleep(ms(30)).then(() => 'waiting')]), 'waiting');
    controller.abort('enough');
    for (const { reason } of await Promise.allSettled(sleeps)) assert.equal(reason, 'enough');
  },

  async 'an earlier listener cannot hide an abort'() {
    const controller = new AbortController();
    const { signal } = controller;
    signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
    const ticker = every(seconds(3600), () => {}, { signal });
    const sleeping = sleep(seconds(3600), { signal }).catch((reason) => reason);
    controller.abort('enough');
    await ticker.done;
    assert.equal(await sleeping, 'enough');
  },

  async 'a burst lets other work in while it catches up'() {
    let timerRan = false;
    let ticksBefore = 0;
    const onTick = ({ index }) => {
      if (index === 1) {
        setTimeout(() => {
          timerRan = true;
        });
      }
      sleepSync(ms(1));
      if (timerRan || ++ticksBefore === 500) ticker.stop();
    };
    const ticker = every(seconds(10), onTick, { missed: 'burst', start: now().sub(seconds(5005)) });
    await ticker.done;
    assert.ok(timerRan, `${ticksBefore} ticks ran in a row`);
  },
};
