import { reasonOf } from '../check/describe.ts';
import { ADDON_INTERFACE, type Addon, type LoadedAddon } from '../host/addon.ts';
import type { Backend } from '../host/host.ts';
import { performanceNow } from '../host/real-timers.ts';
import { chooseDefaultSource, type DefaultSource } from '../sources/default-source.ts';
import { followReference } from '../sources/follow-reference.ts';

const BUNDLED =
  "tickwright was bundled, which leaves its addon behind: mark the package external in the bundler's settings";

/** Never throws. Node's modules are required inside, because a sandboxed preload has none. */
export function loadAddon(): LoadedAddon {
  // The build for bundlers has no `__dirname`, and with it loses the rest of this function.
  if (typeof __dirname !== 'string') return { reason: BUNDLED };
  if (!/[\\/](dist[\\/]node|src[\\/]platform)$/.test(__dirname)) return { reason: BUNDLED };
  try {
    if (process.env.TICKWRIGHT_NATIVE === '0') return { reason: 'TICKWRIGHT_NATIVE is 0' };
    // File tracers such as @vercel/nft cannot follow the locator, but copy a folder named like this.
    const prebuilds = `${__dirname}/../../prebuilds`;
    const path = usualPrebuild(prebuilds) ?? locate(`${prebuilds}/..`);
    // Half a millisecond quicker than require().
    const loaded = { exports: {} as Addon };
    // Windows loads a path of over 260 characters only in this form.
    process.dlopen(loaded, require('node:path').toNamespacedPath(path));
    const addon = loaded.exports;
    // The locator takes any file with the right tags, so it may be another package's.
    if (addon.interface === ADDON_INTERFACE) return { addon, path };
    return { reason: `${path} is not this version's addon: reinstall the package` };
  } catch (error) {
    // The permission model's message leaves out the path that it denied.
    const { resource } = error as { resource?: string };
    const denied = resource ? ` (${resource})` : '';
    return { reason: `the addon did not load: ${reasonOf(error)}${denied}` };
  }
}

/**
 * What the locator would find in a plain install. The locator takes a seventh of the package's
 * start-up, and throws where /etc may not be read.
 */
function usualPrebuild(prebuilds: string): string | undefined {
  const { existsSync }: typeof import('node:fs') = require('node:fs');
  const { resolve }: typeof import('node:path') = require('node:path');
  const { arch, env, platform } = process;
  if (env.TICKWRIGHT_PREBUILD || existsSync(resolve(prebuilds, '../build'))) return undefined;
  const musl = platform === 'linux' && (env.LIBC ? env.LIBC === 'musl' : isAlpine());
  const tags = `${arch === 'arm64' ? '.armv8' : ''}${musl ? '.musl' : ''}`;
  const path = resolve(prebuilds, `${platform}-${arch}`, `node.napi${tags}.node`);
  return existsSync(path) ? path : undefined;
}

function isAlpine(): boolean {
  try {
    return require('node:fs').existsSync('/etc/alpine-release');
  } catch {
    // The permission model forbids the look. Node has this constant only if glibc defined it.
    return require('node:os').constants.dlopen.RTLD_DEEPBIND === undefined;
  }
}

function locate(root: string): string {
  const locator: { path(root: string): string } = require('node-gyp-build/node-gyp-build.js');
  return locator.path(root);
}

/** Loads the addon and opens the default source, as the environment asks. */
export function startNodeBackend(): { readonly backend: Backend; readonly source: DefaultSource } {
  const backend = { os: process.platform, arch: process.arch, loaded: loadAddon() };
  const source = chooseDefaultSource(backend, process.env.TICKWRIGHT_SOURCE);
  if (source.warning !== undefined) process.emitWarning(source.warning, 'TickwrightWarning');
  if (process.type !== 'renderer') return { backend, source };
  return { backend, source: { ...source, reader: followReference(source.reader, performanceNow) } };
}
