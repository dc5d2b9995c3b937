import { appendFileSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, beforeEach, expect, it } from 'vitest';
import { emptyFolder } from './consumer.ts';
import { execute, succeed } from './execute.ts';

const TSX = resolve('node_modules/.bin/tsx');
const COPIED = [
  'package.json',
  'binding.gyp',
  'native',
  'prebuilds',
  'scripts',
  // The list of tools reads the engines' versions from it.
  'examples/engines/package.json',
  'node_modules/node-addon-api',
  'node_modules/node-api-headers',
];

let pristine;
beforeAll(async () => {
  pristine = emptyFolder();
  for (const path of COPIED) cpSync(path, join(pristine, path), { recursive: true });
  // The checkout's own manifest may be stale while someone works on native/.
  const record = "import('./scripts/prebuilds/manifest.ts').then((m) => m.writeManifest())";
  await succeed([TSX, '--eval', record], { cwd: pristine });
});

let cwd;
beforeEach(() => {
  cwd = emptyFolder();
  cpSync(pristine, cwd, { recursive: true });
});

const check = () => execute([TSX, 'scripts/prebuilds.ts', '--check'], { cwd });
const edit = (path) => appendFileSync(path, '\n');

it('passes prebuilds that match their manifest', async () => {
  expect(await check()).toMatchObject({ status: 0 });
});

it.each([
  ['an edited header', 'native/pure/scale.h', edit],
  ['a new source file', 'native/new.cc', edit],
  ['an edited binding.gyp', 'binding.gyp', edit],
  ['edited flags', 'scripts/prebuilds/compiler.ts', edit],
  ['an altered prebuild', 'prebuilds/win32-x64/node.napi.node', edit],
  ['a missing prebuild', 'prebuilds/darwin-arm64/node.napi.armv8.node', rmSync],
  [
    'another version',
    'node-addon-api',
    () => writeFileSync(join(cwd, 'node_modules/node-addon-api/package.json'), '{"version":"0"}'),
  ],
])('fails on %s, and names %s', async (_, name, change) => {
  change(join(cwd, name));
  expect(await check()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`: ${name}\n`),
  });
});
