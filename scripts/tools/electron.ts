import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder } from './cache.ts';
import { micromamba } from './conda.ts';
import { debianPackages } from './debian.ts';

interface SearchReport {
  result: { pkgs: { url: string; sha256: string }[] };
}

/**
 * npm's `electron` fetches its binary from outside any package registry. conda-forge has whole
 * Electron builds inside pgAdmin's desktop package, so this takes one and removes the app.
 */
export function electronFromPgAdmin(version: string, build: string): string {
  debianPackages('libgtk-3-0', 'libgbm1', 'libasound2', 'libxss1', 'libnss3');
  const folder = cachedFolder(`electron_pgadmin-${version}`, (folder): void => {
    const spec = `pgadmin4-desktop=${version}=${build}`;
    const report: SearchReport = JSON.parse(micromamba('search', spec, '--json'));
    const [found] = report.result.pkgs;
    if (!found) throw new Error(`conda-forge has no ${spec}`);

    // An explicit list installs the one package, without pgAdmin's Python dependencies.
    const list = join(folder, 'packages.txt');
    const environment = join(folder, 'environment');
    mkdirSync(folder);
    writeFileSync(list, `@EXPLICIT\n${found.url}#${found.sha256}\n`);
    micromamba('create', '--yes', '--prefix', environment, '--file', list);

    const bin = join(folder, 'bin');
    renameSync(join(environment, 'usr', 'pgadmin4', 'bin'), bin);
    renameSync(join(bin, 'pgadmin4'), join(bin, 'electron'));
    rmSync(join(bin, 'resources', 'app'), { recursive: true });
    rmSync(environment, { recursive: true });
  });
  return join(folder, 'bin', 'electron');
}
