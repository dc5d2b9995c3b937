import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder, withLock } from './cache.ts';
import { installerOutput } from './installer-output.ts';

const INSTALL = ['install', '--yes', '--no-install-recommends'];

function aptGet(args: string[]): void {
  installerOutput('apt-get', args, { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

function isInstalled(name: string): boolean {
  return /^Status: install ok installed$/m.test(String(spawnSync('dpkg', ['-s', name]).stdout));
}

/** Installs into the system, so it needs root unless the packages are all there. */
export function debianPackages(...names: string[]): void {
  withLock('apt', (): void => {
    const missing = names.filter((name) => !isInstalled(name));
    if (missing.length === 0) return;
    console.error(`Installing ${missing.join(', ')} with apt-get`);
    aptGet(['update']);
    aptGet([...INSTALL, ...missing]);
  });
}

/** A folder with another architecture's package and all it needs. The system is not touched. */
export function debianRoot(name: string, architecture: string): string {
  return cachedFolder(`debian-${name}_${architecture}`, (root): void => {
    const state = join(root, 'apt');
    const archives = join(state, 'archives');
    mkdirSync(join(state, 'lists', 'partial'), { recursive: true });
    mkdirSync(join(archives, 'partial'), { recursive: true });
    writeFileSync(join(state, 'status'), '');
    const privately = [
      `APT::Architecture=${architecture}`,
      `APT::Architectures=${architecture}`,
      `Dir::State::Lists=${join(state, 'lists')}`,
      `Dir::State::status=${join(state, 'status')}`,
      `Dir::Cache=${state}`,
    ].flatMap((option) => ['-o', option]);
    aptGet([...privately, 'update']);
    aptGet([...privately, ...INSTALL, '--download-only', name]);
    for (const archive of readdirSync(archives).filter((file) => file.endsWith('.deb'))) {
      installerOutput('dpkg-deb', ['--extract', join(archives, archive), root]);
    }
    rmSync(state, { recursive: true });
  });
}
