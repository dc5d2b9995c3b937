import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { ELECTRON_VERSIONS } from '../../scripts/tools/electron-command.ts';
import { FALLBACK, installApp, NATIVE, runScenarios } from './run-scenario.ts';

let folder;
beforeAll(async () => {
  folder = await installApp();
  const [, documented] = /^\/\/ preload\.cjs\n(.*?)^```/ms.exec(
    readFileSync('docs/reference/electron.md', 'utf8'),
  );
  writeFileSync(
    join(folder, 'documented-preload.cjs'),
    `${documented}\nrequire('electron').contextBridge.exposeInMainWorld('own', 'still here');`,
  );
});

describe.each(ELECTRON_VERSIONS)('in Electron %s', (version) => {
  let run;
  beforeAll(async () => {
    run = await runScenarios(version, join(folder, 'main.cjs'));
  });

  it.each(['main', 'utility', 'preload'])('the addon works in the %s script', (scenario) => {
    expect(run(scenario)).toMatchObject({
      ...NATIVE,
      addonPath: expect.stringContaining('prebuilds'),
    });
  });

  it.each(['page', 'unisolated'])('the page has it over the bridge: %s', (scenario) => {
    expect(run(scenario)).toMatchObject({
      ...NATIVE,
      reason: expect.stringContaining('bridge'),
    });
  });

  it.each(['sandboxed', 'sandboxedPreload'])(
    'a sandboxed page falls back and says why: %s',
    (scenario) => {
      expect(run(scenario)).toMatchObject({
        ...FALLBACK,
        reason: expect.stringContaining('sandbox: false'),
      });
    },
  );

  it("the documented preload keeps the app's own, with the sandbox on or off", () => {
    expect(run('documented')).toMatchObject({ ...NATIVE, own: 'still here' });
    expect(run('documentedSandboxed')).toMatchObject({ ...FALLBACK, own: 'still here' });
  });

  it('a worker is not told to add a preload', () => {
    expect(run('worker').reason).toBe(
      'a web worker has no way to the addon; using performance.now()',
    );
  });

  it('the bridge offers reading and waking only, and checks its arguments', () => {
    expect(run('bridge')).toEqual({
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

  it("a callback's error is the page's own, and the ticker goes on", () => {
    expect(run('error')).toEqual(['from the page', 'from the page']);
  });

  it('the renderer lives through reloads and a close while a ticker runs', () => {
    expect(run('reload')).toMatchObject(NATIVE);
  });

  it('a hidden window keeps stepping with screen: null', () => {
    const { hidden, steps, due } = run('hidden');
    expect({ hidden, steps }).toEqual({ hidden: true, steps: due });
    expect(steps).toBeGreaterThanOrEqual(239);
  });
});
