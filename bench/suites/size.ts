import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { PAGE_BUNDLERS } from '../../scripts/tools/page-bundlers.ts';
import { FOR_A_PAGE } from '../overlay/bundle.ts';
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
  printTarget('KB with GameLoop', sizesKb['{ GameLoop, hz }'].esbuild, 'at most', 20);
  overlaySize();
}

function overlaySize(): void {
  const kbOf = (contents: string): number => {
    const stdin = { contents, resolveDir: '.' };
    const { outputFiles } = buildSync({ ...FOR_A_PAGE, stdin, minify: true, format: 'esm' });
    return gzipSync(outputFiles[0]?.text ?? '', { level: 9 }).length / 1000;
  };
  const game = "export { GameLoop, Recorder } from 'tickwright';";
  const sizesOf = (panel: string): Record<'added' | 'alone', number> => ({
    added: kbOf(game + panel) - kbOf(game),
    alone: kbOf(panel),
  });
  const sizesKb = {
    overlay: sizesOf("export * from 'tickwright/overlay';"),
    'stats.js': sizesOf("export { default } from 'stats.js';"),
  };
  console.log('KB, added to a bundle with GameLoop and Recorder, and in a bundle of its own');
  printTable(sizesKb, (sizes) => sizes);
  printTarget('KB added by the overlay', sizesKb.overlay.added, 'at most', 8);
}
