#!/usr/bin/env node
import '../platform/node.ts';
import { reasonOf } from '../check/describe.ts';
import { FailureWithOutput } from './command.ts';
import { UsageError } from './flags.ts';
import { run } from './run.ts';
import { printable } from './terminal/layout.ts';

function print(output: string): void {
  process.stdout.write(`${output}\n`);
}

function fail(error: unknown): void {
  if (error instanceof FailureWithOutput) print(error.output);
  process.stderr.write(`tickwright: ${printable(reasonOf(error))}\n`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') fail(error);
});

run(process.argv.slice(2)).then(print, fail);
