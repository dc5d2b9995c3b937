import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { electronCommand } from '../../scripts/tools/electron-command.ts';
import { installProject, pack } from '../platforms/consumer.ts';
import { jsonOf, succeed } from '../platforms/execute.ts';

const APP = join(import.meta.dirname, 'app');

/** What app/play.cjs reports on each back end. */
const PLAYED = { early: 0, lostBeats: 0, sameZero: true };
export const NATIVE = { ...PLAYED, native: true, waker: 'timerfd' };
export const FALLBACK = { ...PLAYED, native: false, source: 'performance', waker: 'setTimeout' };
export const SERVED = { ...FALLBACK, waker: 'main process' };

/** A built copy of app/, in a project that has installed the tarball. */
export async function installApp() {
  const { cwd } = await installProject(await pack());
  cpSync(APP, cwd, { recursive: true });
  const bundle = (entry, outfile, options = {}) =>
    build({ absWorkingDir: cwd, entryPoints: [entry], outfile, bundle: true, ...options });
  await bundle('page.js', 'page.bundle.js');
  await bundle('worker.js', 'worker.bundle.js');
  await bundle('bridge-only.cjs', 'bundled-preload.cjs', {
    platform: 'node',
    external: ['electron'],
  });
  return cwd;
}

/** A built copy of examples/electron. Its development tools come from the checkout and the cache. */
export async function installGame() {
  const { cwd } = await installProject(await pack());
  const manifest = join(cwd, 'package.json');
  const { dependencies } = JSON.parse(readFileSync(manifest, 'utf8'));
  cpSync('examples/electron', cwd, { recursive: true });
  const game = { ...JSON.parse(readFileSync(manifest, 'utf8')), dependencies, devDependencies: {} };
  writeFileSync(manifest, JSON.stringify(game));
  const PATH = `${resolve('node_modules/.bin')}:${process.env.PATH}`;
  await succeed(['npm', 'run', 'build'], { cwd, env: { PATH } });
  return cwd;
}

/** Runs all the scenarios of a main script in one Electron. Returns the way to each one's result. */
export async function runScenarios(version, main, env = {}) {
  const outcomes = await jsonOf(electronCommand(version, main), { env });
  return (name) => {
    const { result, failure } = outcomes[name];
    if (failure !== undefined) throw new Error(`${name}: ${failure}`);
    return result;
  };
}

/** The text of the page that an app's main script opens, once it matches `ready`. */
export async function pageTextOf(version, main, ready) {
  const env = { APP_MAIN: main, READY: String(ready) };
  return (await runScenarios(version, join(APP, 'watch-app.cjs'), env))('text');
}
