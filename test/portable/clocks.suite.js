import assert from 'node:assert/strict';
import {
  diagnostics,
  GameTime,
  listSources,
  ms,
  now,
  nowMs,
  openClock,
  sleep,
  systemClock,
} from '../../dist/node/index.mjs';

// The longest step of a source, and room for its pace to differ.
const slackMs = (name) => (name === 'time' ? 1100 : 50);

const available = () => listSources().filter((source) => source.available);

export default {
  'the default clock never goes back, however it is read'() {
    const readers = [() => now().toMilliseconds(), nowMs, () => systemClock.now().toMilliseconds()];
    const first = nowMs();
    let latest = first;
    for (let read = 0; read < 60_000; read++) {
      const reading = readers[read % 3]();
      // A page's milliseconds are not whole ticks, and now() rounds them.
      assert.ok(latest - reading < 0.6e-6, `${reading} after ${latest}`);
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
};
