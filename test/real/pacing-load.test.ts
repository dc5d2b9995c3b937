import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ROOT, runScript } from './run-node.ts';

const PATIENT = { timeout: 60_000, interval: 20 };

/** The fields of /proc/PID/stat that tell how a process runs. */
function statusOf(pid) {
  if (!existsSync(`/proc/${pid}`)) return { running: false };
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const [userTicks, nice, policy] = [11, 16, 38].map((at) => Number(fields[at]));
  return { running: fields[0] !== 'Z', userTicks, nice, policy };
}

async function pacingUnderLoad(...args) {
  const command = spawn(
    process.execPath,
    ['dist/node/cli.cjs', 'pacing', '--load=2', '--json', ...args],
    { cwd: ROOT },
  );
  onTestFinished(() => command.kill('SIGKILL'));
  const ended = Promise.all([
    command.stdout.toArray(),
    command.stderr.toArray(),
    once(command, 'exit'),
  ]).then(([out, errors, [status]]) => ({ status, stdout: out.join(''), stderr: errors.join('') }));
  const children = () =>
    readFileSync(`/proc/${command.pid}/task/${command.pid}/children`, 'utf8').match(/\d+/g) ?? [];
  await expect.poll(children, PATIENT).toHaveLength(2);
  return { command, load: children().map(Number), ended };
}

const expectGone = (load) =>
  expect.poll(() => load.filter((pid) => statusOf(pid).running), PATIENT).toEqual([]);

// Other systems have no /proc to look at the load with.
describe.skipIf(process.platform !== 'linux')('the load of pacing', () => {
  it('is in the report, and ends with it', async () => {
    const { load, ended } = await pacingUnderLoad('--duration=1');
    expect(JSON.parse((await ended).stdout)).toMatchObject({ load: 2, priority: null });
    await expectGone(load);
  });

  it.each(['SIGKILL', 'SIGTERM'])('keeps cores busy, until the command gets %s', async (signal) => {
    const { command, load } = await pacingUnderLoad('--duration=100');
    // Starting Node takes a few of these hundredths of a second.
    await expect.poll(() => statusOf(load[1]).userTicks, PATIENT).toBeGreaterThan(25);
    command.kill(signal);
    await expectGone(load);
  });

  it('ends when the command is killed while it starts', async () => {
    const { command, load } = await pacingUnderLoad('--duration=100');
    command.kill('SIGKILL');
    await expectGone(load);
  });

  it.for(['high', 'realtime'])(
    'stays ordinary while the command has %s priority',
    async (level, { skip }) => {
      const { stdout } = await runScript(`console.log(requestPriority('${level}').granted)`);
      skip(stdout !== 'true\n', 'this user may not raise a priority');
      const { command, load, ended } = await pacingUnderLoad('--duration=2', '--priority', level);
      const scheduling = (pid) => `nice ${statusOf(pid).nice}, policy ${statusOf(pid).policy}`;
      const ordinary = scheduling(process.pid);
      await expect.poll(() => scheduling(command.pid), PATIENT).not.toBe(ordinary);
      expect(load.map(scheduling)).toEqual([ordinary, ordinary]);
      expect(JSON.parse((await ended).stdout).priority).toEqual({
        level,
        granted: true,
        reason: null,
      });
    },
  );

  it('gives no figures if a part of it has died', async () => {
    const { load, ended } = await pacingUnderLoad('--duration=1');
    process.kill(load[0], 'SIGKILL');
    expect(await ended).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^tickwright: a process of the load ended early \(SIGKILL\)/),
    });
    await expectGone(load);
  });
});
