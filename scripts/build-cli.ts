// Builds the command line, and the script and style that it puts into its pages.

import { readFileSync, writeFileSync } from 'node:fs';
import { build, type InlineConfig } from 'tsdown';

const FOLDER = 'dist/node';
const PLOTTER = 'node_modules/uplot';

export async function buildCommandLine(shared: InlineConfig): Promise<void> {
  const read = (path: string): string => readFileSync(path, 'utf8');
  await build({
    ...shared,
    entry: { cli: 'src/cli/main.ts', busy: 'src/cli/pacing/busy.ts' },
    outDir: FOLDER,
    format: 'cjs',
  });
  await build({
    ...shared,
    entry: { plots: 'src/cli/page/draw.ts' },
    outDir: FOLDER,
    platform: 'browser',
    format: 'iife',
    minify: true,
    deps: { onlyBundle: ['uplot'] },
    outputOptions: { postBanner: `/*! Includes uPlot.\n\n${read(`${PLOTTER}/LICENSE`)}\n*/` },
  });
  const styles = [`${PLOTTER}/dist/uPlot.min.css`, 'src/cli/page/page.css'];
  writeFileSync(`${FOLDER}/plots.css`, styles.map(read).join('\n'));
}
