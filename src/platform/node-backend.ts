import { loadAddon } from './load-addon.ts';
import { chooseDefaultSource, type DefaultSource } from './sources/default-source.ts';
import type { Backend } from './sources/open-reader.ts';

/** Loads the addon and opens the default source, as the environment asks. */
export function startNodeBackend(): { readonly backend: Backend; readonly source: DefaultSource } {
  const backend = { os: process.platform, arch: process.arch, loaded: loadAddon() };
  const source = chooseDefaultSource(backend, process.env.TICKWRIGHT_SOURCE);
  if (source.warning !== undefined) process.emitWarning(source.warning, 'TickwrightWarning');
  return { backend, source };
}
