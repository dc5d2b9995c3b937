// Runs the portable suites with no test runner, for runtimes and processors that vitest lacks.
import process from 'node:process';
import { suites } from './suites.js';

let passed = 0;
let failed = 0;
// A suite that leaves a promise pending for ever must not pass for finished.
process.exitCode = 1;

for (const [suite, cases] of Object.entries(suites)) {
  for (const [name, run] of Object.entries(cases)) {
    try {
      await run();
      passed++;
      console.log(`ok    ${suite}: ${name}`);
    } catch (error) {
      failed++;
      console.log(`FAIL  ${suite}: ${name}\n${error.stack ?? error}`);
    }
  }
}
console.log(`${passed} passed, ${failed} failed`);
// A failed case may have left a ticker running.
if (failed > 0) process.exit(1);
process.exitCode = 0;
