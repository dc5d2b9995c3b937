import { copyFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { emptyFolder, installProject, PACKAGE, pack } from './consumer.ts';
import { jsonOf, outputOf } from './execute.ts';
import { expectPlayed, onAddonIn, onFallback } from './expect-played.ts';

const PREBUILD = 'prebuilds/linux-x64/node.napi.node';
const NO_COMPILER = { CC: '/no/such/cc', CXX: '/no/such/c++' };
/** For compiling, or for installing every development dependency, on a busy machine. */
const SLOW = { timeout: 600_000 };

const require = createRequire(import.meta.url);
const play = (cwd) => jsonOf([process.execPath, 'game.mjs'], { cwd });
const doctor = (cwd) => jsonOf(['node_modules/.bin/tickwright', 'doctor', '--json'], { cwd });

let tarball;
beforeAll(async () => {
  tarball = await pack();
});

async function repacked(change) {
  const folder = emptyFolder();
  await outputOf(['tar', '--extract', '--strip-components=1', '--file', tarball], { cwd: folder });
  change(folder);
  return pack(folder);
}

describe('with a prebuild', () => {
  it('installs from the tarball without trying to compile', async () => {
    const { cwd } = await installProject(tarball);
    expect(existsSync(join(cwd, PACKAGE, 'build'))).toBe(false);
    expectPlayed(await play(cwd), onAddonIn(PREBUILD));
    expect(await doctor(cwd)).toMatchObject({ native: true });
  });

  it('works with install scripts off', async () => {
    const { cwd } = await installProject(tarball, { flags: ['--ignore-scripts'] });
    expectPlayed(await play(cwd), onAddonIn(PREBUILD));
  });

  it('installs the last commit from a git URL, without a compiler', SLOW, async () => {
    const clone = emptyFolder();
    await outputOf(['git', 'clone', '--quiet', '.', clone]);
    const { cwd } = await installProject(`git+${pathToFileURL(clone)}`, { env: NO_COMPILER });
    expectPlayed(await play(cwd), onAddonIn(PREBUILD));
    expect(await doctor(cwd)).toMatchObject({ native: true });
  });
});

describe('without a prebuild', () => {
  let sourceOnly;
  beforeAll(async () => {
    sourceOnly = await repacked((folder) => rmSync(join(folder, 'prebuilds'), { recursive: true }));
  });

  it('builds from source through binding.gyp', SLOW, async () => {
    const { cwd } = await installProject(sourceOnly, { env: { JOBS: 'max' } });
    expectPlayed(await play(cwd), onAddonIn('build/Release'));
  });

  it('installs with no compiler either, and says why it runs on the fallback', async () => {
    const { cwd, log } = await installProject(sourceOnly, { env: NO_COMPILER });
    expect(log).toContain('the addon could not be built');
    expectPlayed(await play(cwd), onFallback(/No native build was found/));
    expect(await doctor(cwd)).toMatchObject(onFallback(/No native build was found/));
  });
});

describe('with a wrong file for a prebuild', () => {
  const otherAddon = require('node-gyp-build').path(
    dirname(require.resolve('microtime/package.json')),
  );

  it.each([
    ['an empty file', (path) => writeFileSync(path, ''), /did not load.*too short/],
    [
      "another package's addon",
      (path) => copyFileSync(otherAddon, path),
      /is not this version's addon/,
    ],
    [
      "another processor's",
      (path) => copyFileSync('prebuilds/linux-arm64/node.napi.armv8.node', path),
      /did not load/,
    ],
  ])('installs, and falls back from %s with the cause', async (_, replace, cause) => {
    const damaged = await repacked((folder) => replace(join(folder, PREBUILD)));
    const { cwd, log } = await installProject(damaged, { env: NO_COMPILER });
    expect(log).toContain('the addon could not be built');
    expectPlayed(await play(cwd), onFallback(cause));
  });
});
