import { cachedFolder } from './cache.ts';
import { installerOutput } from './installer-output.ts';

export function micromamba(...args: string[]): string {
  return installerOutput('micromamba', [...args, '--override-channels', '-c', 'conda-forge']);
}

/** The folder of an environment that holds `specs`. Other specs get another folder. */
export function condaEnvironment(specs: string[], platform = 'linux-64'): string {
  const name = [...specs, platform].join('_').replaceAll('=', '-');
  return cachedFolder(name, (folder): void => {
    micromamba('create', '--yes', '--prefix', folder, '--platform', platform, ...specs);
  });
}
