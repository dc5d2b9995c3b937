import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { beforeAll, describe, expect, it } from 'vitest';
import { ELECTRON_VERSIONS, electronCommand } from '../../scripts/tools/electron-command.ts';
import { succeed } from '../platforms/execute.ts';
import { FALLBACK, installApp, NATIVE, runScenarios, SERVED } from './run-scenario.ts';

const CUT_OFF = { ...FALLBACK, reason: expect.stringContaining('has stopped serving this page') };

let folder;
beforeAll(async () => {
  folder = await installApp();
});

describe.each(ELECTRON_VERSIONS)('in Electron %s', (version) => {
  let run;
  beforeAll(async () => {
    run = await runScenarios(version, join(folder, 'served.cjs'));
  });

  it("wakes a window with default settings, on one of the main process's native timers", () => {
    expect(run('defaults')).toMatchObject({
      ...SERVED,
      sandbox: true,
      contextIsolation: true,
      timers: 1,
    });
  });

  it('works under a strict Content-Security-Policy', () => {
    expect(run('strictPolicy')).toMatchObject({ ...SERVED, inlineRan: false });
  });

  it('keeps a hidden page stepping', () => {
    const { hidden, steps, due } = run('hidden');
    expect({ hidden, steps }).toEqual({ hidden: true, steps: due });
    expect(steps).toBeGreaterThanOrEqual(239);
  });

  it('keeps one timer for a window that reloads while a ticker runs', () => {
    expect(run('reloads')).toMatchObject(SERVED);
  });

  it('serves several windows, and gives back the timer of each that closes', () => {
    expect(run('severalWindows')).toMatchObject([SERVED, SERVED]);
  });

  it("runs beside the app's own preload", () => {
    expect(run('ownPreload')).toMatchObject({ ...SERVED, own: { sandboxed: true } });
  });

  it('serves a window without the sandbox too', () => {
    expect(run('unsandboxed')).toMatchObject(SERVED);
  });

  it('gives way to exposeClock(), unless that could not load the addon', () => {
    expect(run('exposed')).toMatchObject(NATIVE);
    expect(run('refusedExposure')).toMatchObject(SERVED);
  });

  it('leaves other sessions alone, whose pages say what to call', () => {
    expect(run('otherSession')).toMatchObject({
      ...FALLBACK,
      reason: expect.stringContaining('call serveClock()'),
    });
  });

  it("leaves a callback's error to the page, and the ticker goes on", () => {
    expect(run('error')).toEqual(['from the page', 'from the page']);
  });

  it('checks what a page passes, and limits how often it is woken', () => {
    expect(run('misuse')).toEqual({
      names: [
        ['openAlarm', 'version'],
        ['api', 'arm', 'disarm'],
      ],
      refusals: Array(6).fill(expect.stringContaining('delayMs must be a number from 0 to 60000')),
      tooMany: expect.stringContaining('at most 4 alarms'),
      ringsPerSecond: expect.toSatisfy((rate) => rate > 0 && rate < 2020),
      waker: 'main process',
    });
  });

  it.each(['junk', 'flood'])('cuts off a page whose port carries %s, and no other', (scenario) => {
    expect(run(scenario)).toMatchObject([CUT_OFF, SERVED]);
  });

  it('ends with the last close, and its pages go on with setTimeout', () => {
    expect(run('closing')).toMatchObject({
      whileOneIsOpen: SERVED,
      afterwards: [CUT_OFF, CUT_OFF],
      preloads: [],
    });
  });

  it('refuses what is not a session, and a session in place of the options', () => {
    expect(run('refusals')).toEqual([
      expect.stringMatching(/^session must be a Session/),
      expect.stringMatching(/^options must be \{ session \}/),
      expect.stringMatching(/^options must be an object/),
    ]);
  });
});

it('warns a main process that has bundled it', async () => {
  const [source, outfile] = [join(folder, 'serve.cjs'), join(folder, 'out/serve.cjs')];
  writeFileSync(
    source,
    `require('tickwright/electron').serveClock();
    process.on('warning', ({ message }) => console.log(message) || require('electron').app.quit());`,
  );
  buildSync({
    entryPoints: [source],
    outfile,
    bundle: true,
    platform: 'node',
    external: ['electron'],
  });
  const { stdout } = await succeed(electronCommand(ELECTRON_VERSIONS[0], outfile));
  expect(stdout).toContain('mark tickwright external');
});
