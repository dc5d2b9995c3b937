// Builds every prebuild on one Linux machine. With --check, only says whether they are up to date.

import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildWithPrebuildify } from './prebuilds/build-with-prebuildify.ts';
import { buildWithZig } from './prebuilds/build-with-zig.ts';
import { changedSinceManifest, writeManifest } from './prebuilds/manifest.ts';
import { prebuildPath, TARGETS } from './prebuilds/targets.ts';

function buildAll(): void {
  for (const target of TARGETS) {
    const build = target.platform === 'linux' ? buildWithPrebuildify : buildWithZig;
    const scratch = mkdtempSync(join(tmpdir(), 'tickwright-prebuild-'));
    try {
      build(target, scratch);
    } finally {
      rmSync(scratch, { recursive: true });
    }
    const path = prebuildPath(target);
    console.log(`${path}  ${Math.round(statSync(path).size / 1024)} KiB`);
  }
  writeManifest();
}

function check(): void {
  const changed = changedSinceManifest();
  if (changed.length === 0) {
    console.log('The prebuilds are up to date.');
  } else {
    console.error(`Run \`npm run prebuilds\`. Changed since it last ran: ${changed.join(', ')}`);
    process.exitCode = 1;
  }
}

if (parseArgs({ options: { check: { type: 'boolean' } } }).values.check) check();
else buildAll();
