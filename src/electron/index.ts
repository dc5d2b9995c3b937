import * as electron from 'electron';
import { BRIDGE_KEY, type Bridge } from '../platform/bridge.ts';
import { startNodeBackend } from '../platform/load-addon.ts';
import { createBridge, refuseBridge } from './create-bridge.ts';

let exposed = false;

/**
 * Gives the page the native clock and native wake-ups. Call it in a preload with `sandbox: false`,
 * for your own content only; the page's import of `tickwright` then finds them. Where the addon
 * cannot load, the page runs on `performance.now()`, and its `diagnostics()` says why.
 */
export function exposeClock(): void {
  if (process.type !== 'renderer') {
    throw new Error(
      "exposeClock() is for an Electron preload: elsewhere, just import 'tickwright'",
    );
  }
  if (exposed) return;
  const bridge = openBridge();
  if (process.contextIsolated) electron.contextBridge.exposeInMainWorld(BRIDGE_KEY, bridge);
  else Object.assign(globalThis, { [BRIDGE_KEY]: bridge });
  exposed = true;
}

function openBridge(): Bridge {
  if (process.sandboxed) {
    return refuseBridge('a sandboxed preload cannot load the addon: set sandbox: false');
  }
  const { backend, source } = startNodeBackend();
  return createBridge(backend.loaded.addon, source);
}
