// What needs Node's modules or the addon, and so cannot run in a page.
import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import process from 'node:process';
import { Worker } from 'node:worker_threads';
import {
  diagnostics,
  every,
  GameTime,
  listSources,
  ms,
  now,
  openClock,
  requestTimerResolution,
  sleep,
  sleepSync,
} from '../../dist/node/index.mjs';

const native = process.env.TICKWRIGHT_NATIVE !== '0';
const windows = process.platform === 'win32';

const SCRIPT_SOURCES = ['hrtime', 'performance', 'date'];
const POSIX_SOURCES = ['tsc', 'monotonic', 'monotonic-raw', 'realtime', 'gettimeofday', 'time'];
const NATIVE_SOURCES = {
  linux: [...POSIX_SOURCES, 'monotonic-coarse', 'boottime'],
  darwin: POSIX_SOURCES,
  win32: ['tsc', 'qpc', 'timegettime', 'tickcount', 'tickcount64', 'filetime', 'time'],
};
const DEFAULTS = { linux: ['tsc-synced', 'monotonic'], darwin: ['monotonic-raw'], win32: ['qpc'] };
const WAKERS = { linux: /^timerfd$/, darwin: /^kqueue$/, win32: /waitable timer/ };

export default {
  'the expected back end is in use'() {
    const { native: loaded, source, reason } = diagnostics();
    assert.equal(loaded, native, reason);
    assert.ok((native ? DEFAULTS[process.platform] : ['hrtime']).includes(source), reason);
  },

  'every source of this system is available, and each other one has a reason'() {
    const expected = [...SCRIPT_SOURCES, ...(native ? NATIVE_SOURCES[process.platform] : [])];
    if (diagnostics().source === 'tsc-synced') expected.push('tsc-synced');
    assert.deepEqual(
      listSources()
        .filter((source) => source.available)
        .map(({ name }) => name)
        .sort(),
      expected.sort(),
    );
    for (const { name, reason } of listSources().filter((source) => !source.available)) {
      assert.ok(reason.length > 0, name);
      assert.throws(() => openClock(name), RangeError);
    }
  },

  'the timer resolution is held until its last holder lets go'() {
    const granted = windows && native;
    const holders = () => diagnostics().timerResolutionHolders;
    const [first, second] = [requestTimerResolution(ms(1)), requestTimerResolution(ms(1))];
    assert.deepEqual([first.granted, second.granted], [granted, granted]);
    assert.equal(holders(), granted ? 2 : 0);
    first.release();
    first.release();
    assert.equal(holders(), granted ? 1 : 0);
    second.release();
    assert.equal(holders(), 0);
  },

  async 'a worker has the same back end and, in Node, the same zero'() {
    const before = now();
    const worker = new Worker(new URL('./worker.js', import.meta.url), { workerData: 'read' });
    const [report] = await once(worker, 'message');
    const after = now();
    await worker.terminate();
    assert.equal(report.native, native);
    // Bun and Deno give each worker's performance.now() a zero of its own.
    const shared = !process.versions.bun && !process.versions.deno;
    const reading = GameTime.fromTicks(report.ticks);
    assert.ok(reading.gt(shared ? before : GameTime.ZERO) && reading.lt(after), `${reading}`);
  },

  async 'waits use the expected waker'() {
    await sleep(ms(1));
    assert.match(diagnostics().waker, native ? WAKERS[process.platform] : /^setTimeout$/);
  },

  'sleepSync is never short'() {
    for (const span of [ms(-1), ms(0), ms(0.01), ms(0.3), ms(2), ms(120)]) {
      const start = now();
      sleepSync(span);
      assert.ok(now().sub(start).gte(span));
    }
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
};
