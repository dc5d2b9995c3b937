import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { printTable, printTarget } from '../report.ts';

async function gzippedKb(names: string): Promise<number> {
  const { outputFiles } = await build({
    stdin: { contents: `export ${names} from 'tickwright/browser'`, resolveDir: '.' },
    // Not the repository's settings, which lead to src/.
    tsconfigRaw: {},
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  return gzipSync(outputFiles[0]?.contents ?? '', { level: 9 }).length / 1000;
}

export async function size(): Promise<void> {
  const sizesKb = {
    now: await gzippedKb('{ now }'),
    'every, hz': await gzippedKb('{ every, hz }'),
    'GameLoop, hz': await gzippedKb('{ GameLoop, hz }'),
    everything: await gzippedKb('*'),
  };
  printTable(sizesKb, (kb) => ({ 'KB, minified and gzipped': kb }));
  printTarget('KB with GameLoop', sizesKb['GameLoop, hz'], 'at most', 12);
}
