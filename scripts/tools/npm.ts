import { join } from 'node:path';
import { cachedFolder } from './cache.ts';
import { installerOutput } from './installer-output.ts';

/** The folder of a package that is too large to be a development dependency. */
export function npmPackage(name: string, version: string): string {
  const prefix = cachedFolder(`${name.replaceAll('/', '-')}-${version}`, (folder): void => {
    installerOutput('npm', [
      'install',
      '--prefix',
      folder,
      '--ignore-scripts',
      `${name}@${version}`,
    ]);
  });
  return join(prefix, 'node_modules', name);
}
