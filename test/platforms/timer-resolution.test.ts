import { beforeAll, describe, expect, it } from 'vitest';
import { tool } from '../../scripts/tools/tool.ts';
import { wineSettings } from '../../scripts/tools/wine.ts';
import { CLI, installProject, pack } from './consumer.ts';
import { jsonOf } from './execute.ts';
import { traceUnderWine } from './wine-trace.ts';

let cwd;
let node;
beforeAll(async () => {
  ({ cwd } = await installProject(await pack()));
  node = [tool('wine'), tool('node-windows')];
});

it("measures timeGetTime's step with and without a raised resolution", async () => {
  const command = [...node, CLI, 'compare', '--json', '--source', 'timegettime', '--duration', '1'];
  const [result] = (await jsonOf(command, { cwd, env: wineSettings() })).sources;
  expect(result.resolutionNs).toBeGreaterThanOrEqual(1e6);
  expect(result.unraisedResolutionNs).toBeGreaterThanOrEqual(1e6);
});

describe('the timer resolution, under Wine', () => {
  let run;
  beforeAll(async () => {
    run = await traceUnderWine(['hold-timer-resolution.cjs'], { cwd });
  });

  it('is held until the last holder lets go, however a worker ends', () => {
    expect(JSON.parse(run.stdout)).toEqual({
      granted: true,
      counts: {
        'at the start': 0,
        'with two holders': 2,
        'after one released twice': 1,
        'before a worker returns': 3,
        'after a worker returns': 1,
        'before a worker exits': 3,
        'after a worker exits': 1,
        'before a worker is terminated': 3,
        'after a worker is terminated': 1,
        'after the last release': 0,
        'while timegettime is open': 1,
        'once it is closed': 0,
      },
    });
  });

  it('ends each period as often as it began it', () => {
    const periodsOf = (call) =>
      run.stderr
        .match(new RegExp(`(?<=Call \\w+\\.${call}\\()\\w+`, 'g'))
        .map(Number)
        .sort();
    expect(periodsOf('timeBeginPeriod')).toEqual([1, 1, 1, 1, 1, 2, 3, 3, 3]);
    expect(periodsOf('timeEndPeriod')).toEqual(periodsOf('timeBeginPeriod'));
  });
});
