import { join } from 'node:path';
import { createPackageWithOptions } from '@electron/asar';
import { beforeAll, describe, expect, it } from 'vitest';
import { buildLab } from '../../examples/lab/build.ts';
import { ELECTRON_VERSIONS, electronCommand } from '../../scripts/tools/electron-command.ts';
import { emptyFolder } from '../platforms/consumer.ts';
import { installGame, pageTextOf } from './run-scenario.ts';

let archive;
let lab;
beforeAll(async () => {
  const cwd = await installGame();
  archive = join(emptyFolder(), 'app.asar');
  await createPackageWithOptions(cwd, archive, { unpack: '*.node' });
  lab = join(cwd, 'lab');
  await buildLab(lab);
});

describe.each(ELECTRON_VERSIONS)('in Electron %s', (version) => {
  // Installs the tools, which may take longer than a test may.
  beforeAll(() => void electronCommand(version, ''));

  it('the game is woken by the main process, from its asar archive', async () => {
    const text = await pageTextOf(version, join(archive, 'dist/main.cjs'), /[1-9]\d* steps/);
    expect(text).toContain('woken by main process');
  });

  it('the lab runs on the native clock', async () => {
    const text = await pageTextOf(version, join(lab, 'desktop.cjs'), /Steps taken\s+[1-9]/);
    expect(text).toContain('Clock, native');
  });
});
