import { expect, it } from 'vitest';
import { printed, runNode, runScript } from './run-node.ts';

// Only Linux shows a process's threads, descriptors and timers. Elsewhere the counts stay at 0.
const onLinux = it.runIf(process.platform === 'linux');
const COUNT = `const count = (folder) => process.platform === 'linux' ? require('node:fs').readdirSync('/proc/self/' + folder).length : 0;`;

// What the kernel was asked for holds on a loaded machine, as a measured delay would not.
onLinux('sets the kernel timer for no later than the deadline, and not far before it', async () => {
  const source = `
    const { readdirSync, readFileSync, existsSync } = require('node:fs');
    const deadline = now().add(seconds(4));
    const wakeup = systemClock.wakeAt(deadline, () => {}, { precision: 'eco' });
    const gapsMs = [];
    for (let attempt = 1; attempt <= 50; attempt++) {
      const earlier = deadline.sub(ms(attempt * 10));
      systemClock.wakeAt(earlier, () => {}, { precision: 'eco' }).unref();
      const leftMs = earlier.sub(now()).toMilliseconds();
      const paths = readdirSync('/proc/self/fdinfo').map((name) => '/proc/self/fdinfo/' + name);
      const texts = paths.filter(existsSync).map((path) => readFileSync(path, 'utf8'));
      const [, whole, part] = /it_value: .(\\d+), (\\d+)/.exec(texts.join());
      const setMs = whole * 1e3 + part / 1e6;
      gapsMs.push([setMs - leftMs, setMs - earlier.sub(now()).toMilliseconds()]);
    }
    wakeup.cancel();
    console.log(gapsMs.some(([before]) => before <= 0), gapsMs.every(([, after]) => after > -0.01));`;
  expect(await runScript(source)).toEqual(printed('true true'));
});

onLinux('waits with no thread of its own', async () => {
  const source = `${COUNT}
    const before = count('task');
    const ticker = every(ms(1), () => { console.log(count('task') - before); ticker.stop() });`;
  expect(await runScript(source)).toEqual(printed(0));
});

it('leaves no descriptor and no heap behind when it is loaded afresh 100 times', async () => {
  const source = `${COUNT}
    const settle = async () => { for (const _ of [1, 2, 3]) { await require('node:timers/promises').setTimeout(15); gc() } };
    const copies = [];
    async function load() {
      const before = new Set(Object.keys(require.cache));
      const { sleep, ms, systemClock } = require('node:module').createRequire(process.cwd() + '/')('tickwright');
      copies.push(new WeakRef(systemClock));
      await sleep(ms(0.1));
      for (const path of Object.keys(require.cache)) if (!before.has(path)) delete require.cache[path];
    }
    (async () => {
      await load();
      await settle();
      const [threads, descriptors] = [count('task'), count('fd')];
      for (let copy = 0; copy < 100; copy++) await load();
      await settle();
      console.log(count('task') - threads, count('fd') - descriptors, copies.filter((copy) => copy.deref()).length < 3);
    })();`;
  expect(await runNode(['--expose-gc', '-e', source])).toEqual(printed('0 0 true'));
});
