// Serves one of the small page examples: tsx examples/serve-page.ts metronome

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { context } from 'esbuild';

const folder = join(import.meta.dirname, process.argv[2] ?? '');
if (!existsSync(join(folder, 'page.ts'))) {
  console.error('Name the example to serve: electron, metronome or physics-worker');
  process.exit(2);
}
// main.ts is Electron's main process, which no page loads.
const scripts = readdirSync(folder).filter((name) => name.endsWith('.ts') && name !== 'main.ts');
const build = await context({
  entryPoints: scripts.map((name) => join(folder, name)),
  outdir: folder,
  write: false,
  bundle: true,
  format: 'esm',
  // Without the repository's tsconfig, 'tickwright' is the built package, as users have it.
  tsconfigRaw: {},
  // An alias is looked up from the working directory, past any package.json of the example's own.
  alias: { tickwright: 'tickwright' },
});
const { port } = await build.serve({ servedir: folder, host: '127.0.0.1', port: 0 });
console.log(`Open http://127.0.0.1:${port}/`);
