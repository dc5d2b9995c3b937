// Builds dist/. Each entry is a CommonJS file and an ES wrapper around it, so that `import` and
// `require` share an instance, and a true ES module for bundlers to shake.

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type TransformOptions, transformSync } from 'esbuild';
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
  { source: 'src/overlay/index.ts', folder: 'dist/browser', name: 'overlay', platform: 'browser' },
];

const read = (path: string): string => readFileSync(path, 'utf8');

const SHARED: InlineConfig = {
  config: false,
  clean: false,
  dts: false,
  target: 'es2022',
  logLevel: 'warn',
  failOnWarn: true,
  checks: { legacyCjs: false, pluginTimings: false },
  // The overlay's types import those of the package's other entries.
  deps: { neverBundle: ['electron', /^tickwright/] },
};

/** Finding and reading node-gyp-build's own files would add 4% to the start of a program. */
const WITH_LOCATOR: InlineConfig = {
  deps: { ...SHARED.deps, alwaysBundle: [/^node-gyp-build/], onlyBundle: ['node-gyp-build'] },
};
const LOCATOR_LICENCE = `/*! Includes node-gyp-build.\n\n${read('node_modules/node-gyp-build/LICENSE')}*/`;

/** ASCII without comments. Lines stay short, because Node prints one with an uncaught error. */
const QUICK_TO_PARSE: TransformOptions = {
  charset: 'ascii',
  minifyWhitespace: true,
  lineLimit: 100,
};

/** The calls by which a platform hands its parts down, and the variable that each one sets. */
const PROVIDED = { provideHost: 'providedHost', provideDefaultClock: 'defaultClock' };

/**
 * A call at the top level would keep the host and the scheduler in every page. As a declaration,
 * each is kept only by the code that reads it.
 */
function declareProvided(code: string): string {
  return Object.entries(PROVIDED).reduce((text, [provide, variable]) => {
    const declaration = new RegExp(`^let ${variable};\\n`, 'm');
    const call = new RegExp(`^${provide}\\((.+)\\);$`, 'm');
    if (!declaration.test(text) || !call.test(text)) {
      throw new Error(`the page's bundle must declare ${variable}, and call ${provide} once`);
    }
    return text.replace(declaration, '').replace(call, `let ${variable} = $1;`);
  }, code);
}

/** webpack takes a key such as `[Symbol.dispose]` for a side effect, and keeps the whole class. */
function markClassesPure(code: string): string {
  return code.replace(
    /^var (\S+) = class(?: \1)?( (?:extends \S+ )?\{\n[\s\S]*?^\});$/gm,
    (whole, name: string, body: string) =>
      body.includes('[Symbol.')
        ? `var ${name} = /* @__PURE__ */ (() => class ${name}${body})();`
        : whole,
  );
}

/** WebKit has no `Symbol.dispose`. Compilers of `using` look for this symbol in its place. */
function guardDispose(code: string): string {
  return code.replaceAll('[Symbol.dispose]', "[Symbol.dispose ?? Symbol.for('Symbol.dispose')]");
}

/** Returns the names that the entry exports. */
async function buildForBundlers({ source, folder, name, platform }: Entry): Promise<string[]> {
  const [bundle] = await build({
    ...SHARED,
    entry: { [`${name}.bundler`]: source },
    outDir: folder,
    platform: platform === 'node' ? 'neutral' : platform,
    deps: { neverBundle: [/^node[:-]/, 'electron'] },
    format: 'esm',
    fixedExtension: true,
    define: { __dirname: 'undefined' },
  });
  const path = `${folder}/${name}.bundler.mjs`;
  const code = guardDispose(markClassesPure(read(path)));
  writeFileSync(path, source === 'src/browser.ts' ? declareProvided(code) : code);
  return bundle?.chunks.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.exports : [])) ?? [];
}

async function buildEntry(entry: Entry): Promise<void> {
  const { source, folder, name, platform } = entry;
  const names = await buildForBundlers(entry);
  const config = { ...SHARED, ...(platform === 'node' && WITH_LOCATOR), outDir: folder, platform };
  await build({
    ...config,
    entry: { [name]: source },
    format: 'cjs',
    fixedExtension: true,
    dts: { oxc: true },
  });
  const base = `${folder}/${name}`;
  const banner = platform === 'node' ? LOCATOR_LICENCE : '';
  const code = guardDispose(read(`${base}.cjs`));
  writeFileSync(`${base}.cjs`, transformSync(code, { ...QUICK_TO_PARSE, banner }).code);
  writeFileSync(
    `${base}.d.cts`,
    `/// <reference lib="esnext.disposable" />\n${read(`${base}.d.cts`)}`,
  );
  writeFileSync(`${base}.d.mts`, `export * from './${name}.cjs';\n`);
  // Node scans all of a CommonJS file that is imported, which would double the start of a program.
  writeFileSync(`${base}.link.cjs`, `exports.entry = require('./${name}.cjs');\n`);
  writeFileSync(
    `${base}.mjs`,
    `import link from './${name}.link.cjs';\nexport const { ${names.join(', ')} } = link.entry;\n`,
  );
}

rmSync('dist', { recursive: true, force: true });
for (const entry of ENTRIES) await buildEntry(entry);
// One file, because a sandboxed preload can require nothing but `electron`.
await build({ ...SHARED, entry: 'src/electron/preload.ts', outDir: 'dist/node', format: 'cjs' });
await buildCommandLine(SHARED);
