// Runs the portable suites with no test runner, for runtimes and processors that vitest lacks.
import process from 'node:process';
import clocks from './clocks.suite.js';
import { runSuites } from './run-suites.js';
import runtime from './runtime.suite.js';
import teardown from './teardown.suite.js';
import waiting from './waiting.suite.js';

// A suite that leaves a promise pending for ever must not pass for finished.
process.exitCode = 1;
const failed = await runSuites({ clocks, waiting, runtime, teardown }, console.log);
// A failed case may have left a ticker running.
if (failed > 0) process.exit(1);
process.exitCode = 0;
