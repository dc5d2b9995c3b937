import { join } from 'node:path';
import { build } from 'esbuild';

const here = (name: string): string => join(import.meta.dirname, name);

/** Builds the page, and beside it the two files that open it in Electron. */
export async function buildLab(outdir: string): Promise<void> {
  // Without the repository's tsconfig, 'tickwright' is the built package, as users have it.
  const shared = { outdir, bundle: true, tsconfigRaw: {}, entryNames: '[name]' };
  await build({
    ...shared,
    entryPoints: ['index.html', 'lab.css', 'main.ts'].map(here),
    loader: { '.html': 'copy' },
  });
  await build({
    ...shared,
    entryPoints: ['desktop.ts', 'preload.ts'].map(here),
    platform: 'node',
    packages: 'external',
    outExtension: { '.js': '.cjs' },
  });
}
