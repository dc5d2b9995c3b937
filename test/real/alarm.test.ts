import { describe, expect, it } from 'vitest';
import { printed, runNode } from './run-node.ts';

const onLinux = it.runIf(process.platform === 'linux');

describe.each([
  ['polled by the event loop', true],
  ['with a helper thread', false],
])('an alarm %s', (_, direct) => {
  // The addon is loaded directly, so that the fallback cannot hide a broken build.
  const prelude = `
    const fs = require('node:fs');
    const { Worker } = require('node:worker_threads');
    const open = (callback) => require('node-gyp-build')('.').createAlarm(callback, ${direct});
    const start = (callback, delayNs = 0) => {
      const alarm = open(callback);
      alarm.ref();
      alarm.arm(delayNs);
      return alarm;
    };
    const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const busy = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    const count = (what) => fs.readdirSync('/proc/self/' + what).length;`;
  const run = (source) => runNode(['--expose-gc', '-e', `${prelude} (async () => {${source}})()`]);
  const worker = (source) => `new Worker(${JSON.stringify(prelude + source)}, { eval: true })`;

  it('says how it wakes the thread', async () => {
    const expected = direct && process.platform !== 'win32';
    const { stdout } = await run('console.log(open(() => {}).direct)');
    // On macOS it depends on whether libuv takes the kqueue.
    if (process.platform !== 'darwin' || !direct) expect(stdout).toBe(`${expected}\n`);
  });

  it('fires once for each setting, never early, and then runs ticks and promise jobs', async () => {
    const source = `
      const from = process.hrtime.bigint();
      const alarm = start((failure) => {
        console.log(failure, process.hrtime.bigint() - from >= 4_000_000n);
        Promise.resolve().then(() => console.log('job'));
        process.nextTick(() => console.log('tick'));
        setImmediate(() => console.log('immediate'));
        setTimeout(alarm.unref, 30);
      }, 6e10);
      alarm.arm(5e6);`;
    expect(await run(source)).toEqual(printed('undefined true', 'tick', 'job', 'immediate'));
  });

  it('makes a throw in a following nextTick an uncaught exception, and carries on', async () => {
    const source = `
      let calls = 0;
      process.on('uncaughtException', (error) => console.log(error.message));
      const alarm = start(() => {
        const call = ++calls;
        process.nextTick(() => { throw new Error('tick ' + call); });
        if (call < 2) setImmediate(alarm.arm, 0);
        else alarm.close();
      });`;
    expect(await run(source)).toEqual(printed('tick 1', 'tick 2'));
  });

  it("keeps the process alive only while it is ref'd and open", async () => {
    const source = `
      const never = () => console.log('fired');
      open(never).arm(6e10);
      start(never, 6e10).unref();
      start(never, 6e10).close();`;
    expect(await run(source)).toEqual(printed());
  });

  it('is silent after close, even if its timer has already fired', async () => {
    const source = `
      const alarm = start(() => console.log('fired'));
      busy(20);
      for (const call of ['close', 'close', 'arm', 'ref', 'unref', 'ref']) alarm[call](0);
      await pause(20);`;
    expect(await run(source)).toEqual(printed());
  });

  it('can be closed by another alarm that fires in the same turn', async () => {
    const source = `
      const closeAll = () => (console.log('fired'), alarms.forEach((alarm) => alarm.close()));
      const alarms = [start(closeAll), start(closeAll), start(closeAll)];
      busy(20);`;
    expect(await run(source)).toEqual(printed('fired'));
  });

  it('can be closed in its own callback, and replaced at once', async () => {
    const source = `
      let left = 300;
      let alarm = start(function next() {
        alarm.close();
        if (--left > 0) alarm = start(next);
        else console.log('done');
      });`;
    expect(await run(source)).toEqual(printed('done'));
  });

  it('outlives its collected handle', async () => {
    const source = 'start(() => process.exit(7), 3e7); gc(); await pause(1); gc();';
    expect(await run(source)).toMatchObject({ status: 7, stderr: '' });
  });

  onLinux('gives back its thread, its descriptor and its callback', async () => {
    const source = `
      const before = [count('fd'), count('task')];
      const kept = [];
      const callbacks = Array.from({ length: 100 }, () => {
        const callback = () => {};
        kept.push(start(callback, 6e10));
        return new WeakRef(callback);
      });
      console.log(count('fd') - before[0], count('task') - before[1]);
      for (const alarm of kept) alarm.close();
      await pause(50);
      gc();
      console.log(count('fd') - before[0], count('task') - before[1]);
      console.log(callbacks.filter((callback) => callback.deref()).length, kept.length);`;
    const stdioFirst = 'process.stdout;';
    expect(await run(stdioFirst + source)).toEqual(
      printed(`100 ${direct ? 0 : 100}`, '0 0', '0 100'),
    );
  });

  onLinux('calls back once with the reason when its timer breaks', async () => {
    // A child keeps the timer itself open, while its number here comes to stand for a folder.
    const source = `
      const alarm = start((failure) => {
        if (failure === undefined) return;
        console.log(failure);
        setTimeout(() => (alarm.close(), child.kill()), 30);
      }, 6e10);
      // libuv hands the descriptor to the kernel at its next poll, and aborts if it is a folder by then.
      for (const _ of [1, 2]) await new Promise(setImmediate);
      const isTimer = (fd) => fs.existsSync('/proc/self/fd/' + fd) && fs.readlinkSync('/proc/self/fd/' + fd).includes('timerfd');
      const fd = Number(fs.readdirSync('/proc/self/fd').find(isTimer));
      const child = require('node:child_process').spawn('sleep', ['60'], { stdio: ['ignore', 'ignore', 'ignore', fd] });
      alarm.arm(3e8);
      fs.closeSync(fd);
      while (fs.openSync('.') !== fd);`;
    expect(await run(source)).toEqual(printed('reading the timerfd failed: Is a directory'));
  });

  // Only the workers load the addon, so it is unloaded as each one ends.
  it.each([
    ['returns with it open', 'open(() => {}).arm(1e5)', 0],
    ['returns right after closing it', 'start(() => {}).close()', 0],
    ['exits right after closing it', 'start(() => {}).close(); process.exit(7)', 7],
    ['exits in its callback', 'start(() => process.exit(7))', 7],
    [
      'closes it and exits in its callback',
      'const a = start(() => (a.close(), process.exit(7)))',
      7,
    ],
    ['opens it while exiting', "process.on('exit', () => start(() => {}))", 0],
  ])('ends with a worker that %s', async (_, job, code) => {
    const source = `
      for (let round = 0; round < 2; round++) {
        console.log(...(await require('node:events').once(${worker(job)}, 'exit')));
      }`;
    expect(await run(source)).toEqual(printed(code, code));
  });

  it.each([
    ['fires without pause', 'const alarm = start(() => (alarm.arm(0), ready()))'],
    [
      'is reopened without pause',
      'let a = start(function f() { a.close(); a = start(f); ready(); })',
    ],
    ['is stuck in its callback', 'start(() => { ready(); for (;;); })'],
  ])('ends with a worker that is terminated while it %s', async (_, job) => {
    const ready = "const ready = () => require('node:worker_threads').parentPort.postMessage(0);";
    const source = `
      for (let round = 0; round < 2; round++) {
        const worker = ${worker(ready + job)};
        await require('node:events').once(worker, 'message');
        console.log(await worker.terminate());
      }`;
    expect(await run(source)).toEqual(printed(1, 1));
  });
});
