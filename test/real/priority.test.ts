import { release } from 'node:os';
import { describe, expect, it } from 'vitest';
import { printed, runNode, runScript } from './run-node.ts';

// The kernel's own account is the witness: "nice policy priority", where 2 is SCHED_RR.
const PRELUDE = `
  const fs = require('node:fs');
  const { once } = require('node:events');
  const { Worker, parentPort } = require('node:worker_threads');
  const { requestPriority } = require('tickwright');
  const addon = require('node-gyp-build')('.');
  const fieldsOf = (stat) => [16, 38, 37].map((at) => stat.split(') ')[1].split(' ')[at]).join(' ');
  const stateOf = (task) => fieldsOf(fs.readFileSync('/proc/' + task + '/stat', 'utf8'));
  const own = () => stateOf('thread-self');
  const ofChild = () => fieldsOf(String(require('node:child_process').execFileSync('cat', ['/proc/self/stat'])));
  const dropPrivileges = () => process.setuid(65534);
  process.stdout;`;
const run = (source) => runNode(['--expose-gc', '-e', `${PRELUDE} (async () => {${source}})()`]);
const worker = (source) => `new Worker(${JSON.stringify(PRELUDE + source)}, { eval: true })`;

const [NORMAL, HIGH, REALTIME, BOTH] = ['0 0 0', '-10 0 0', '0 2 1', '-10 2 1'];
const LEVELS = [
  ['high', HIGH],
  ['realtime', REALTIME],
];

const onLinux = process.platform === 'linux';
// Asks the system, not the package, so that a broken grant cannot skip its own tests.
const succeeds = async (command, ...args) => (await runNode(args, {}, command)).status === 0;
const isRoot = process.getuid?.() === 0;
const privileged = onLinux && isRoot && (await succeeds('chrt', '--rr', '1', 'true'));

it('names a wrong level', async () => {
  const source = `
    for (const level of [undefined, 'low', 1]) {
      try { requestPriority(level); } catch (error) { console.log(String(error)); }
    }`;
  expect(await runScript(source)).toEqual(
    printed(
      'TypeError: level must be one of responsive, high, realtime; got undefined',
      'RangeError: level must be one of responsive, high, realtime; got "low"',
      'TypeError: level must be one of responsive, high, realtime; got 1',
    ),
  );
});

it.each([
  ['without the addon', 'tickwright', 'TICKWRIGHT_NATIVE is 0'],
  ['in a page', 'tickwright/browser', 'a page cannot load it'],
])('is refused %s', async (_, entry, cause) => {
  const source = `
    const hold = require('${entry}').requestPriority('high');
    hold.release();
    console.log(hold.granted, hold.reason);`;
  expect(await runNode(['-e', source], { TICKWRIGHT_NATIVE: '0' })).toEqual(
    printed(`false it needs the addon, but ${cause}`),
  );
});

// On Linux the tests below take its place.
if (!onLinux) {
  it('is granted without a privilege, and waits go on after it', async () => {
    const source = `
    const holds = ['responsive', 'high', 'realtime'].map(requestPriority);
    sleep(ms(2)).then(() => {
      for (const hold of holds.reverse()) hold.release();
      // Windows Server may have its multimedia scheduler turned off.
      console.log(...holds.map((hold) => hold.granted || /MMCSS/.test(hold.reason) || hold.reason));
      return sleep(ms(2));
    }).then(() => console.log(requestPriority('high').granted));`;
    expect(await runScript(source)).toEqual(printed('true true true', 'true'));
  });
}

it.runIf(onLinux).each([
  ['high', /^false setpriority failed: Permission denied\. .*RLIMIT_NICE.*LimitNICE/],
  ['realtime', /^false sched_setscheduler failed: .*RLIMIT_RTPRIO.*LimitRTPRIO/],
])('refuses %s to an unprivileged user, and says what would allow it', async (level, reason) => {
  const source = `${PRELUDE}
    if (${isRoot}) dropPrivileges();
    const before = own();
    const hold = requestPriority('${level}');
    const during = own();
    hold.release();
    console.log(hold.granted, hold.reason);
    console.log(during === before, own() === before);`;
  const limits = ['--nice=0', '--rtprio=0', process.execPath];
  const { stdout } = await runNode([...limits, '-e', source], {}, 'prlimit');
  expect(stdout.split('\n')).toEqual([expect.stringMatching(reason), 'true true', '']);
});

describe.runIf(privileged)('on Linux, with the privilege', () => {
  // From a nice value of 0, whatever the tests were started with.
  const start = (source) => run(`require('node:os').setPriority(0); ${source}`);

  it.each(LEVELS)('holds %s until the last holder lets go', async (level, raised) => {
    const source = `
      const [first, second] = [requestPriority('${level}'), requestPriority('${level}')];
      console.log(first.granted, 'reason' in first, own());
      first.release();
      first.release();
      console.log(own());
      second[Symbol.dispose]();
      console.log(own());`;
    expect(await start(source)).toEqual(printed(`true false ${raised}`, raised, NORMAL));
  });

  it.each([
    ['high', 'realtime', 'high', BOTH],
    ['high', 'realtime', 'realtime', HIGH],
    ['realtime', 'high', 'high', BOTH],
    ['realtime', 'high', 'realtime', HIGH],
  ])('after %s and %s, keeps the other when %s ends', async (first, second, ended, left) => {
    const source = `
      const holds = { ${first}: requestPriority('${first}'), ${second}: requestPriority('${second}') };
      console.log(own());
      holds.${ended}.release();
      console.log(own());
      for (const hold of Object.values(holds)) hold.release();
      console.log(own());`;
    expect(await start(source)).toEqual(printed(BOTH, left, NORMAL));
  });

  it('counts the holds of two copies of the package together, and those of dropped handles', async () => {
    const source = `
      const first = requestPriority('high');
      delete require.cache[require.resolve('tickwright')];
      require('tickwright').requestPriority('high');
      first.release();
      gc();
      await new Promise((resolve) => setTimeout(resolve, 10));
      console.log(own());`;
    expect(await start(source)).toEqual(printed(HIGH));
  });

  it('restores the nice value that it found, and never lowers a thread', async () => {
    const source = `
      for (const nice of [5, -15]) {
        require('node:os').setPriority(nice);
        const hold = requestPriority('high');
        const during = own();
        hold.release();
        console.log(hold.granted, during, own());
      }
      require('node:child_process').execFileSync('chrt', ['--fifo', '--pid', '7', String(process.pid)]);
      const holds = [requestPriority('realtime'), requestPriority('high')];
      const during = own();
      for (const hold of holds) hold.release();
      console.log(holds.every((hold) => hold.granted), during, own());`;
    expect(await start(source)).toEqual(
      printed(`true ${HIGH} 5 0 0`, 'true -15 0 0 -15 0 0', 'true -15 1 7 -15 1 7'),
    );
  });

  it.each(LEVELS)('keeps %s from child processes and new threads', async (level) => {
    const source = `
      requestPriority('${level}');
      console.log(ofChild(), ...(await once(${worker('parentPort.postMessage(own())')}, 'message')));`;
    expect(await start(source)).toEqual(printed(`${NORMAL} ${NORMAL}`));
  });

  it.each(LEVELS)('raises helper threads to %s, old and new', async (level, raised) => {
    const source = `
      const helpers = [];
      const openAlarm = () => {
        const before = fs.readdirSync('/proc/self/task');
        const alarm = addon.createAlarm(() => {}, false);
        helpers.push(fs.readdirSync('/proc/self/task').find((task) => !before.includes(task)));
        return alarm;
      };
      const show = () => console.log(helpers.map((task) => stateOf('self/task/' + task)).join());
      const first = openAlarm();
      const hold = requestPriority('${level}');
      openAlarm();
      show();
      first.close();
      helpers.shift();
      hold.release();
      openAlarm();
      show();`;
    expect(await start(source)).toEqual(printed(`${raised},${raised}`, `${NORMAL},${NORMAL}`));
  });

  it.each(LEVELS)(
    'raises only the worker that holds %s, however it ends',
    async (level, raised) => {
      const job = `
      requestPriority('${level}');
      addon.createAlarm(() => {}, false);
      parentPort.postMessage(own());
      parentPort.once('message', (ending) => ending === 'exit' && process.exit());`;
      const source = `
      for (const ending of ['return', 'exit', 'terminate']) {
        const worker = ${worker(job)};
        console.log(...(await once(worker, 'message')), own());
        if (ending === 'terminate') worker.terminate();
        else worker.postMessage(ending);
        await once(worker, 'exit');
      }`;
      expect(await start(source)).toEqual(printed(...Array(3).fill(`${raised} ${NORMAL}`)));
    },
  );

  it('can still be released once the privilege has been dropped', async () => {
    const source = `
      const holds = [requestPriority('high'), requestPriority('realtime')];
      dropPrivileges();
      for (const hold of holds.reverse()) {
        hold.release();
        console.log(own());
      }`;
    expect(await start(source)).toEqual(printed(HIGH, NORMAL));
  });
});

const hasSlices = onLinux && release().localeCompare('6.12', 'en', { numeric: true }) >= 0;

describe.runIf(hasSlices)('the short time slice', () => {
  const start = (source) =>
    run(`
      if (${isRoot}) require('node:os').setPriority(0);
      const outputOf = (command) => String(require('node:child_process').execSync(command, { cwd: '/' }));
      const sliceIn = (text) => /se.slice +: +(\\d+)/.exec(text)[1];
      const sliceOf = (task) => sliceIn(fs.readFileSync('/proc/' + task + '/sched', 'utf8'));
      const normal = sliceOf('thread-self');
      const name = (ns) => ({ [normal]: 'normal', 100000: 'short' })[ns] ?? ns;
      const slice = () => name(sliceOf('thread-self'));
      ${source}`);

  it('needs no privilege, is not inherited, and is given back', async () => {
    const source = `
      if (${isRoot}) dropPrivileges();
      const show = () => console.log(slice(), name(sliceIn(outputOf('cat /proc/self/sched'))));
      for (const _ of [1, 2]) {
        const hold = requestPriority('responsive');
        console.log(hold.granted);
        show();
        hold.release();
        show();
      }`;
    const round = [true, 'short normal', 'normal normal'];
    expect(await start(source)).toEqual(printed(...round, ...round));
  });

  it('reaches a helper thread', async () => {
    const source = `
      const before = fs.readdirSync('/proc/self/task');
      addon.createAlarm(() => {}, false);
      const helper = 'self/task/' + fs.readdirSync('/proc/self/task').find((task) => !before.includes(task));
      const hold = requestPriority('responsive');
      console.log(name(sliceOf(helper)));
      hold.release();
      console.log(name(sliceOf(helper)));`;
    expect(await start(source)).toEqual(printed('short', 'normal'));
  });

  describe.runIf(privileged)('with the privilege', () => {
    it('leaves the policy as it found it, with no flag', async () => {
      const source = `
        outputOf('chrt --batch --pid 0 ' + process.pid);
        requestPriority('responsive').release();
        console.log(/SCHED_\\S+/.exec(outputOf('chrt --pid ' + process.pid))[0], slice());`;
      expect(await start(source)).toEqual(printed('SCHED_BATCH normal'));
    });

    it('is a part of high', async () => {
      const source = `
        const hold = requestPriority('high');
        console.log(slice());
        hold.release();
        console.log(slice());`;
      expect(await start(source)).toEqual(printed('short', 'normal'));
    });

    it.each(LEVELS)('outlasts %s, and does not lower it', async (level, raised) => {
      const source = `
        const higher = requestPriority('${level}');
        dropPrivileges();
        requestPriority('responsive').release();
        const hold = requestPriority('responsive');
        console.log(hold.granted, own());
        higher.release();
        console.log(own(), slice());
        hold.release();
        console.log(slice());`;
      expect(await start(source)).toEqual(printed(`true ${raised}`, `${NORMAL} short`, 'normal'));
    });
  });
});
