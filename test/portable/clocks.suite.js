import assert from 'node:assert/strict';
import { once } from 'node:events';
import process from 'node:process';
import { Worker } from 'node:worker_threads';
import {
  diagnostics,
  GameTime,
  listSources,
  ms,
  now,
  nowMs,
  openClock,
  requestTimerResolution,
  sleep,
  systemClock,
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
// The longest step of a source, and room for its pace to differ.
const slackMs = (name) => (name === 'time' ? 1100 : 50);

const available = () => listSources().filter((source) => source.available);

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
      available()
        .map(({ name }) => name)
        .sort(),
      expected.sort(),
    );
    for (const { name, reason } of listSources().filter((source) => !source.available)) {
      assert.ok(reason.length > 0, name);
      assert.throws(() => openClock(name), RangeError);
    }
  },

  'the default clock never goes back, however it is read'() {
    const readers = [() => now().toMilliseconds(), nowMs, () => systemClock.now().toMilliseconds()];
    const first = nowMs();
    let latest = first;
    for (let read = 0; read < 60_000; read++) {
      const reading = readers[read % 3]();
      assert.ok(reading >= latest, `${reading} after ${latest}`);
      latest = reading;
    }
    assert.ok(latest > first);
    assert.ok(now() instanceof GameTime);
  },

  async 'the default clock has the zero and the pace of performance.now()'() {
    for (let round = 0; round < 5; round++) {
      const [before, reading, after] = [performance.now(), nowMs(), performance.now()];
      assert.ok(reading > before - 1 && reading < after + 1, `${[before, reading, after]}`);
      await sleep(ms(20));
    }
  },

  async 'an opened source starts at the default clock and moves with it'() {
    const clocks = available().map(({ name }) => openClock(name));
    const firstRaw = clocks.map((clock) => clock.raw());
    await sleep(ms(1100));
    for (const [index, clock] of clocks.entries()) {
      const { name } = clock.info;
      const [before, reading, after] = [nowMs(), clock.now().toMilliseconds(), nowMs()];
      assert.ok(reading > before - slackMs(name) && reading < after + slackMs(name), name);
      assert.ok(clock.raw() > firstRaw[index], name);
      clock.close();
    }
  },

  'a monotonic source never goes back'() {
    for (const { name } of available().filter((source) => source.monotonic)) {
      const clock = openClock(name);
      let latest = clock.now();
      for (let read = 0; read < 3000; read++) {
        const reading = clock.now();
        assert.ok(reading.gte(latest), name);
        latest = reading;
      }
      clock.close();
    }
  },

  async 'an opened source wakes in its own time, never early and in order'() {
    const waits = available().map(async ({ name }) => {
      const clock = openClock(name);
      const deadline = clock.now().add(ms(3));
      const woken = [];
      const wake = (id) =>
        new Promise((resolve) =>
          clock.wakeAt(deadline, () => resolve(woken.push([id, clock.now().gte(deadline)]))),
        );
      await Promise.all([0, 1, 2].map(wake));
      assert.deepEqual(
        woken,
        [0, 1, 2].map((id) => [id, true]),
        name,
      );
      clock.close();
    });
    await Promise.all(waits);
  },

  async 'closing a source cancels its wake-ups, and reading it then throws'() {
    const clock = openClock(diagnostics().source);
    let woken = false;
    clock.wakeAt(clock.now(), () => {
      woken = true;
    });
    clock.close();
    clock.close();
    await sleep(ms(10));
    assert.equal(woken, false);
    assert.throws(() => clock.now(), /closed/);
    assert.throws(() => clock.raw(), /closed/);
    assert.throws(() => clock.wakeAt(now(), () => {}), /closed/);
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
};
