// npm run bench [-- SUITE…]. Each suite measures the built package beside its peers, in interleaved
// rounds of one run, and states its targets as ratios.

import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { buildTrials } from './trial.ts';

/** Each file in suites/ exports one function. */
const SUITES = readdirSync('bench/suites').map((file) => basename(file, '.ts'));

const { positionals } = parseArgs({ allowPositionals: true });
if (!positionals.every((name) => SUITES.includes(name))) {
  console.error(`Name any of: ${SUITES.join(', ')}`);
  process.exit(2);
}

await buildTrials();
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`);
for (const name of positionals.length > 0 ? positionals : SUITES) {
  console.log(`\n== ${name}`);
  const suite: Record<string, () => Promise<void>> = await import(`./suites/${name}.ts`);
  for (const run of Object.values(suite)) await run();
}
