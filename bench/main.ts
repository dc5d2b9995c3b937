// npm run bench [-- SUITE…]. Each suite measures the built package beside its peers, in interleaved
// rounds of one run, and states its targets as ratios.

import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { agreement } from './suites/agreement.ts';
import { crowd } from './suites/crowd.ts';
import { electron } from './suites/electron.ts';
import { loop } from './suites/loop.ts';
import { pacing } from './suites/pacing.ts';
import { reads } from './suites/reads.ts';
import { size } from './suites/size.ts';
import { startup } from './suites/startup.ts';
import { buildTrials } from './trial.ts';

const SUITES: Record<string, () => Promise<void>> = {
  reads,
  agreement,
  startup,
  pacing,
  crowd,
  loop,
  electron,
  size,
};

const { positionals } = parseArgs({ allowPositionals: true });
if (!positionals.every((name) => Object.hasOwn(SUITES, name))) {
  console.error(`Name any of: ${Object.keys(SUITES).join(', ')}`);
  process.exit(2);
}

await buildTrials();
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`);
for (const [name, run] of Object.entries(SUITES)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.log(`\n== ${name}`);
  await run();
}
