// Serves one of the small page examples: tsx examples/serve-page.ts metronome

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { context } from 'esbuild';

const folder = join(import.meta.dirname, process.argv[2] ?? '');
if (!existsSync(join(folder, 'page.ts'))) {
  console.error('Name the example to serve: metronome or physics-worker');
  process.exit(2);
}
const build = await context({
  entryPoints: [join(folder, '*.ts')],
  outdir: folder,
  write: false,
  bundle: true,
  format: 'esm',
  // Without the repository's tsconfig, 'tickwright' is the built package, as users have it.
  tsconfigRaw: {},
});
const { port } = await build.serve({ servedir: folder, host: '127.0.0.1', port: 0 });
console.log(`Open http://127.0.0.1:${port}/`);
