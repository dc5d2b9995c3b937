import type { LoadedAddon } from '../load-addon.ts';
import { CATALOG, type SourceName } from './catalog.ts';
import { nativeReader } from './native-reader.ts';
import type { Reader } from './reader.ts';
import { openScriptReader } from './script-readers.ts';

/** Where the code runs, and whether it has the addon there. */
export interface Backend {
  /** `process.platform`, or 'browser'. */
  readonly os: string;
  readonly arch: string;
  readonly loaded: LoadedAddon;
}

const OS_NAMES: Readonly<Record<string, string>> = {
  linux: 'Linux',
  darwin: 'macOS',
  win32: 'Windows',
};

/** Throws the reason if this machine lacks the source. The reader is not yet aligned. */
export function openReader(name: SourceName, { os, arch, loaded }: Backend): Reader {
  const scripted = openScriptReader(name);
  if (scripted !== undefined) return scripted;
  const { only } = CATALOG[name];
  if (os !== 'browser' && only !== undefined && !only.includes(os)) {
    throw new Error(`only on ${only.map((system) => OS_NAMES[system]).join(' and ')}`);
  }
  if (loaded.addon === undefined) throw new Error(`needs the addon: ${loaded.reason}`);
  if (name === 'tsc-synced' && arch !== 'x64') throw new Error('only on x64');
  return nativeReader(loaded.addon.openSource(name));
}
