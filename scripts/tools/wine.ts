import { execFileSync } from 'node:child_process';
import { cachedFolder } from './cache.ts';
import { tool } from './tool.ts';

function settingsFor(prefix: string): Record<string, string> {
  return {
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    // No offer to download .NET or a browser, and no entries in the user's menus.
    WINEDLLOVERRIDES: 'mscoree,mshtml=;winemenubuilder.exe=d',
  };
}

/** The environment variables that point Wine at a Windows 10 of its own, created on first use. */
export function wineSettings(): Record<string, string> {
  const wine = tool('wine');
  const prefix = cachedFolder('wine-prefix', (folder): void => {
    // No pipes: Wine's server would inherit them and hold this call until it exits.
    const options = { env: { ...process.env, ...settingsFor(folder) }, stdio: 'ignore' } as const;
    execFileSync(wine, ['wineboot', '--init'], options);
    execFileSync(wine, ['winecfg', '-v', 'win10'], options);
  });
  return settingsFor(prefix);
}
