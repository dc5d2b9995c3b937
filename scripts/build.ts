// Builds dist/. Each entry is one CommonJS file and an ES wrapper around it, so that `import` and
// `require` share an instance, and a true ES module for bundlers to shake.

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build, type InlineConfig } from 'tsdown';
import { buildCommandLine } from './build-cli.ts';

interface Entry {
  readonly source: string;
  readonly folder: string;
  readonly name: string;
  readonly platform: 'node' | 'browser';
}

const ENTRIES: readonly Entry[] = [
  { source: 'src/index.ts', folder: 'dist/node', name: 'index', platform: 'node' },
  { source: 'src/electron/index.ts', folder: 'dist/node', name: 'electron', platform: 'node' },
  { source: 'src/browser.ts', folder: 'dist/browser', name: 'index', platform: 'browser' },
];

const SHARED: InlineConfig = {
  config: false,
  clean: false,
  dts: false,
  target: 'es2022',
  logLevel: 'warn',
  failOnWarn: true,
  checks: { legacyCjs: false, pluginTimings: false },
  deps: { neverBundle: ['electron'] },
};

/** Returns the names that the entry exports. */
async function buildForBundlers({ source, folder, name, platform }: Entry): Promise<string[]> {
  const [bundle] = await build({
    ...SHARED,
    entry: { [`${name}.bundler`]: source },
    outDir: folder,
    platform: platform === 'node' ? 'neutral' : platform,
    deps: { neverBundle: [/^node:/, 'electron', 'node-gyp-build'] },
    format: 'esm',
    fixedExtension: true,
    define: { __dirname: 'undefined' },
  });
  return bundle?.chunks.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.exports : [])) ?? [];
}

async function buildEntry(entry: Entry): Promise<void> {
  const { source, folder, name, platform } = entry;
  const names = await buildForBundlers(entry);
  await build({
    ...SHARED,
    entry: { [name]: source },
    outDir: folder,
    platform,
    format: 'cjs',
    fixedExtension: true,
    dts: { oxc: true },
  });
  const base = `${folder}/${name}`;
  const types = readFileSync(`${base}.d.cts`, 'utf8');
  writeFileSync(`${base}.d.cts`, `/// <reference lib="esnext.disposable" />\n${types}`);
  writeFileSync(`${base}.d.mts`, `export * from './${name}.cjs';\n`);
  writeFileSync(
    `${base}.mjs`,
    `import entry from './${name}.cjs';\nexport const { ${names.join(', ')} } = entry;\n`,
  );
}

rmSync('dist', { recursive: true, force: true });
for (const entry of ENTRIES) await buildEntry(entry);
await buildCommandLine(SHARED);
