import { tool } from './tool.ts';
import { onOwnScreen } from './xvfb.ts';

export const ELECTRON_VERSIONS = ['41', '36'] as const;

/** The command that runs a script as Electron's main process, on a screen of its own. */
export function electronCommand(
  version: (typeof ELECTRON_VERSIONS)[number],
  script: string,
): string[] {
  return [...appCommand(tool(`electron-${version}`)), script];
}

/** The same for a packaged app. */
export function appCommand(executable: string): string[] {
  const offline = ['--disable-background-networking', '--disable-component-update'];
  // Chromium will not start as root with its OS sandbox. A window's `sandbox: true` still applies.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return onOwnScreen([executable, '--disable-gpu', ...offline, ...asRoot]);
}
