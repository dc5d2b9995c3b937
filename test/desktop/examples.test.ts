import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createPackageWithOptions } from '@electron/asar';
import { beforeAll, describe, expect, it } from 'vitest';
import { buildLab } from '../../examples/lab/build.ts';
import { ELECTRON_VERSIONS, electronCommand } from '../../scripts/tools/electron-command.ts';
import { emptyFolder, installProject, pack } from '../platforms/consumer.ts';
import { succeed } from '../platforms/execute.ts';
import { pageTextOf } from './run-scenario.ts';

let archive;
let lab;
beforeAll(async () => {
  const { cwd } = await installProject(await pack());
  cpSync('examples/electron', cwd, { recursive: true });
  const PATH = `${resolve('node_modules/.bin')}:${process.env.PATH}`;
  await succeed(['npm', 'run', 'build'], { cwd, env: { PATH } });
  const [unpack] = JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8')).build.asarUnpack;
  archive = join(emptyFolder(), 'app.asar');
  await createPackageWithOptions(cwd, archive, { unpack });
  lab = join(cwd, 'lab');
  await buildLab(lab);
});

it("the game's packaging settings leave the addon outside the archive", () => {
  const unpacked = `${archive}.unpacked/node_modules/tickwright`;
  expect(['prebuilds/win32-x64', 'dist'].map((path) => existsSync(join(unpacked, path)))).toEqual([
    true,
    false,
  ]);
});

describe.each(ELECTRON_VERSIONS)('in Electron %s', (version) => {
  // Installs the tools, which may take longer than a test may.
  beforeAll(() => void electronCommand(version, ''));

  it('the game runs on the native clock from its asar archive', async () => {
    const text = await pageTextOf(version, join(archive, 'dist/main.cjs'), /[1-9]\d* steps/);
    expect(text).toContain('on the native clock');
  });

  it('the lab runs on the native clock', async () => {
    const text = await pageTextOf(version, join(lab, 'desktop.cjs'), /Steps taken\s+[1-9]/);
    expect(text).toContain('Clock, native');
  });
});
