import { join } from 'node:path';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { beforeAll, describe, it } from 'vitest';
import { emptyFolder, installProject, PACKAGE, pack } from './consumer.ts';
import { jsonOf } from './execute.ts';
import { expectPlayed, onAddonIn, onFallback } from './expect-played.ts';

let root;
beforeAll(async () => {
  ({ cwd: root } = await installProject(await pack()));
});

// As docs/reference/bundling.md has them.
const BUNDLERS = {
  esbuild: ({ format, outDir, file, external }) =>
    esbuild.build({
      entryPoints: [join(root, 'game.mjs')],
      bundle: true,
      platform: 'node',
      format,
      external,
      outfile: join(outDir, file),
    }),
  Vite: ({ format, outDir, file, external }) =>
    vite.build({
      root,
      configFile: false,
      logLevel: 'error',
      ssr: { noExternal: true, external },
      build: {
        ssr: 'game.mjs',
        outDir,
        rollupOptions: { output: { format, entryFileNames: file } },
      },
    }),
};

describe.each([
  ['esbuild', 'esm', 'bundle.mjs'],
  ['esbuild', 'cjs', 'bundle.cjs'],
  ['Vite', 'esm', 'bundle.mjs'],
  ['Vite', 'cjs', 'bundle.cjs'],
])('bundled by %s as %s', (bundler, format, file) => {
  async function playBundle(outDir, external) {
    await BUNDLERS[bundler]({ format, outDir, file, external });
    return jsonOf([process.execPath, file], { cwd: outDir });
  }

  it('runs from an empty folder on the fallback, and says what to do', async () => {
    expectPlayed(await playBundle(emptyFolder(), []), onFallback(/mark the package external/));
  });

  // The package's own entry is in a folder of that name too.
  it('says the same from a dist/node folder', async () => {
    const outDir = join(emptyFolder(), 'dist', 'node');
    expectPlayed(await playBundle(outDir, []), onFallback(/mark the package external/));
  });

  it('is native once the package is external', async () => {
    expectPlayed(await playBundle(join(root, 'out'), ['tickwright']), onAddonIn(PACKAGE));
  });
});
