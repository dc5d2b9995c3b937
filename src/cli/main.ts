#!/usr/bin/env node
import '../platform/node.ts';
import { reasonOf } from '../check/describe.ts';
import { UsageError } from './flags.ts';
import { run } from './run.ts';

function fail(error: unknown): void {
  process.stderr.write(`tickwright: ${reasonOf(error)}\n`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(error);
});

run(process.argv.slice(2)).then((output) => process.stdout.write(`${output}\n`), fail);
