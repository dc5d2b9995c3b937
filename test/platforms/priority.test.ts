import { beforeAll, describe, expect, it } from 'vitest';
import { installProject, pack } from './consumer.ts';
import { succeed } from './execute.ts';
import { traceUnderWine } from './wine-trace.ts';

it('runs where real-time priority is allowed, so that no test of a grant is skipped', async () => {
  expect(process.getuid()).toBe(0);
  await succeed(['chrt', '--rr', '1', 'true']);
});

describe('under Wine', () => {
  let holds;
  const traces = {};
  beforeAll(async () => {
    const { cwd } = await installProject(await pack());
    const { stdout, stderr } = await traceUnderWine(['raise-priority.cjs'], { cwd });
    holds = JSON.parse(stdout);
    for (const part of stderr.split('step: ').slice(1)) traces[part.split(/\r?\n/)[0]] = part;
  });

  const argumentsOf = (step, call) =>
    Array.from(traces[step].matchAll(new RegExp(`Call \\w+\\.${call}\\((.*)\\)`, 'g')), (match) =>
      match[1].split(','),
    );
  const count = (step, call) => argumentsOf(step, call).length;
  /** The last one set: 0 is normal, 2 highest and 15 time-critical. */
  const priorityAfter = (step) =>
    Number.parseInt(argumentsOf(step, 'SetThreadPriority').at(-1)?.[1], 16);

  it('grants both levels', () => {
    expect(holds).toEqual(Array(3).fill({ granted: true }));
  });

  it('raises the thread for the first holder, and restores it after the last', () => {
    expect(['high', 'end realtime', 'end high'].map(priorityAfter)).toEqual([2, 2, 0]);
    expect(traces['high again'] + traces['end one high']).not.toContain('Call');
  });

  it('sets the power throttling of the thread and of its helper', () => {
    const threadsOf = (step) => {
      const calls = argumentsOf(step, 'SetThreadInformation');
      for (const [, kind, , size] of calls) expect([kind, size]).toEqual(['00000003', '0000000c']);
      return new Set(calls.map(([thread]) => thread)).size;
    };
    expect(['high', 'wait', 'end high'].map(threadsOf)).toEqual([1, 1, 2]);
  });

  it('joins the task "Games" once, and leaves it at the release or the end of a worker', () => {
    const joins = argumentsOf('realtime', 'AvSetMmThreadCharacteristicsW');
    expect(joins).toEqual([[expect.stringContaining('L"Games"'), expect.any(String)]]);
    const leaves = (step) => count(step, 'AvRevertMmThreadCharacteristics');
    expect(['realtime', 'end realtime', 'worker'].map(leaves)).toEqual([0, 1, 1]);
  });

  it('starts the helper thread raised', () => {
    expect(priorityAfter('wait')).toBe(15);
  });

  it('makes one kernel timer for all naps', () => {
    expect(count('nap', 'CreateWaitableTimerExW')).toBeGreaterThan(0);
    expect(count('nap again', 'CreateWaitableTimerExW')).toBe(0);
  });
});
