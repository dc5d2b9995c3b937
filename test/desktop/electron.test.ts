import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, describe, expect, it } from 'vitest';
import { ELECTRON_VERSIONS, electronCommand } from '../../scripts/tools/electron-command.ts';
import { installProject, pack } from '../platforms/consumer.ts';
import { APP, runScenario } from './run-scenario.ts';

const PLAYED = { early: 0, lostBeats: 0, sameZero: true };
const NATIVE = { ...PLAYED, native: true, waker: 'timerfd' };
const FALLBACK = { ...PLAYED, native: false, source: 'performance', waker: 'setTimeout' };

let folder;
beforeAll(async () => {
  ({ cwd: folder } = await installProject(await pack()));
  cpSync(APP, folder, { recursive: true });
  const bundle = (entry, outfile, options = {}) =>
    build({
      absWorkingDir: folder,
      entryPoints: [entry],
      outfile: join(folder, outfile),
      bundle: true,
      ...options,
    });
  await bundle('page.js', 'page.bundle.js');
  await bundle('bridge-only.cjs', 'bundled-preload.cjs', {
    platform: 'node',
    external: ['electron'],
  });
});

describe.each(ELECTRON_VERSIONS)('in Electron %s', (version) => {
  const run = (scenario) => runScenario(version, folder, scenario);
  // Installs the tools, which may take longer than a test may.
  beforeAll(() => void electronCommand(version, ''));

  it.each(['main', 'utility', 'preload'])('the addon works in the %s script', async (scenario) => {
    expect(await run(scenario)).toMatchObject({
      ...NATIVE,
      addonPath: expect.stringContaining('prebuilds'),
    });
  });

  it.each(['page', 'unisolated'])('the page has it over the bridge: %s', async (scenario) => {
    expect(await run(scenario)).toMatchObject({
      ...NATIVE,
      reason: expect.stringContaining('bridge'),
    });
  });

  it.each(['sandboxed', 'sandboxedPreload'])(
    'a sandboxed page falls back and says why: %s',
    async (scenario) => {
      expect(await run(scenario)).toMatchObject({
        ...FALLBACK,
        reason: expect.stringContaining('sandbox: false'),
      });
    },
  );

  it('the bridge offers reading and waking only, and checks its arguments', async () => {
    expect(await run('bridge')).toEqual({
      names: [
        ['clock', 'reason', 'version'],
        ['nowMs', 'openAlarm', 'source'],
        ['api', 'arm', 'disarm'],
      ],
      node: 'undefined,undefined,true',
      delays: Array(6).fill(expect.stringContaining('delayMs must be a number from 0 to 60000')),
      callback: expect.stringContaining('onAlarm must be a function'),
      flood: expect.stringContaining('at most 4 alarms'),
    });
  });

  it("a callback's error is the page's own, and the ticker goes on", async () => {
    expect(await run('error')).toEqual(['from the page', 'from the page']);
  });

  it('the renderer lives through reloads and a close while a ticker runs', async () => {
    expect(await run('reload')).toMatchObject(NATIVE);
  });

  it('a hidden window keeps stepping with screen: null', async () => {
    const { hidden, steps, due } = await run('hidden');
    expect({ hidden, steps }).toEqual({ hidden: true, steps: due });
    expect(steps).toBeGreaterThanOrEqual(239);
  });
});
