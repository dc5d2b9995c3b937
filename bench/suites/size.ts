import { gzipSync } from 'node:zlib';
import { PAGE_BUNDLERS } from '../../scripts/tools/page-bundlers.ts';
import { printTable, printTarget } from '../report.ts';

const IMPORTS = ['{ now }', '{ every, hz }', '{ GameLoop, hz }', '*'] as const;

type Sizes = Record<keyof typeof PAGE_BUNDLERS, number>;

async function gzippedKb(bundler: keyof Sizes, names: string): Promise<number> {
  const code = await PAGE_BUNDLERS[bundler](names, { minify: true });
  return gzipSync(code, { level: 9 }).length / 1000;
}

export async function size(): Promise<void> {
  const sizesKb = {} as Record<(typeof IMPORTS)[number], Sizes>;
  for (const names of IMPORTS) {
    sizesKb[names] = {
      esbuild: await gzippedKb('esbuild', names),
      webpack: await gzippedKb('webpack', names),
    };
  }
  console.log('KB, minified and gzipped');
  printTable(sizesKb, (sizes) => sizes);
  printTarget('KB with GameLoop', sizesKb['{ GameLoop, hz }'].esbuild, 'at most', 12);
}
