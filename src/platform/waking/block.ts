import type { Addon } from '../addon.ts';

/** The best way to block this thread, or undefined in a renderer without the addon. */
export function blockerFor(addon: Addon | undefined): ((delayMs: number) => void) | undefined {
  if (addon !== undefined) return (delayMs: number): void => addon.block(delayMs * 1e6);
  if (typeof SharedArrayBuffer !== 'function' || 'document' in globalThis) return undefined;
  const neverNotified = new Int32Array(new SharedArrayBuffer(4));
  return (delayMs: number): void => void Atomics.wait(neverNotified, 0, 0, delayMs);
}
