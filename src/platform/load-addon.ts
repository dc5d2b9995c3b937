import { ADDON_INTERFACE, type Addon } from './addon.ts';
import { reasonOf } from './reason.ts';

export type LoadedAddon =
  | { readonly addon: Addon; readonly path: string; readonly reason?: undefined }
  | { readonly addon?: undefined; readonly path?: undefined; readonly reason: string };

const BUNDLED =
  "tickwright was bundled, which leaves its addon behind: mark the package external in the bundler's settings";

/** Never throws. Node's modules are required inside, because a sandboxed preload has none. */
export function loadAddon(): LoadedAddon {
  // The build for bundlers has no `__dirname`, and with it loses the rest of this function.
  if (typeof __dirname !== 'string') return { reason: BUNDLED };
  if (!/[\\/](dist[\\/]node|src[\\/]platform)$/.test(__dirname)) return { reason: BUNDLED };
  try {
    if (process.env.TICKWRIGHT_NATIVE === '0') return { reason: 'TICKWRIGHT_NATIVE is 0' };
    const locator: { path(root: string): string } = require('node-gyp-build/node-gyp-build.js');
    const path = locator.path(`${__dirname}/../..`);
    // Half a millisecond quicker than require().
    const loaded = { exports: {} as Addon };
    process.dlopen(loaded, path);
    const addon = loaded.exports;
    // The locator takes any file with the right tags, so it may be another package's.
    if (addon.interface === ADDON_INTERFACE) return { addon, path };
    return { reason: `${path} is not this version's addon: reinstall the package` };
  } catch (error) {
    return { reason: `the addon did not load: ${reasonOf(error)}` };
  }
}
