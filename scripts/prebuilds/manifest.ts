import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const MANIFEST = 'prebuilds/manifest.json';

/** The build flags are in scripts/prebuilds/. */
const INPUTS = ['binding.gyp', 'native', 'scripts/prebuilds'];
const HEADER_PACKAGES = ['node-addon-api', 'node-api-headers'];

/** A version for each package, and a SHA-256 for each file that went in or came out. */
type Manifest = Record<string, string>;

function filesUnder(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesUnder(`${path}/${name}`));
}

function describeCheckout(): Manifest {
  const manifest: Manifest = {};
  for (const name of HEADER_PACKAGES) {
    const description = readFileSync(join('node_modules', name, 'package.json'), 'utf8');
    manifest[name] = JSON.parse(description).version;
  }
  for (const file of [...INPUTS, 'prebuilds'].flatMap(filesUnder).sort()) {
    if (file === MANIFEST) continue;
    manifest[file] = createHash('sha256').update(readFileSync(file)).digest('hex');
  }
  return manifest;
}

export function writeManifest(): void {
  writeFileSync(MANIFEST, `${JSON.stringify(describeCheckout(), null, 2)}\n`);
}

/** The files and packages that were changed, added or removed since the prebuilds were made. */
export function changedSinceManifest(): string[] {
  const recorded: Manifest = JSON.parse(readFileSync(MANIFEST, 'utf8'));
  const current = describeCheckout();
  return Object.keys({ ...recorded, ...current }).filter((key) => recorded[key] !== current[key]);
}
