import { expect, it } from 'vitest';
import { UsageError } from '../../../src/cli/flags.ts';
import { run } from '../../../src/cli/run.ts';
import '../../../src/platform/node.ts';

it.each([
  ['comprae', /^the command must be one of compare, pacing, report, doctor; got "comprae"$/],
  ['--json', /^the command must be one of/],
  ['help me', /^the command must be one of/],
  ['compare --jsno', /^a flag must be one of --source NAME, --duration SECONDS, .*got "--jsno"$/],
  ['compare hrtime', /^a flag must be one of --source NAME.*got "hrtime"$/],
  ['doctor --html x', /^a flag must be one of --json, --help, --version; got "--html"$/],
  ['doctor --constructor', /^a flag must be one of/],
  ['doctor --json=no', /^--json takes no value/],
  ['compare --source', /^--source NAME needs its value/],
  ['compare --html --json', /^--html FILE needs its value/],
  ['compare --source sundial', /^--source must be one of .*hrtime.*; got "sundial"$/],
  ['compare --duration 5s', /^--duration must be a number from 0.01 to 3600; got "5s"$/],
  ['compare --duration -1', /^--duration must be a number/],
  ['compare --duration 3601', /^--duration must be a number/],
  ['pacing --hz 0', /^--hz must be a number from 1 to 10000/],
  ['pacing --hz Infinity', /^--hz must be a number/],
  ['pacing --load 1.5', /^--load must be a whole number from 0 to 256; got "1.5"$/],
  ['pacing --priority low', /^--priority must be one of responsive, high, realtime; got "low"$/],
  ['pacing --load 257', /^--load must be a whole number/],
  ['report', /^report takes one FILE, or two to compare; got 0$/],
  ['report a b c', /^report takes one FILE, or two to compare; got 3$/],
  ['report absent.json', /^absent.json cannot be read \(ENOENT/],
  ['report test', /^test cannot be read \(EISDIR/],
  ['report package.json', /^package.json is not a recording, nor the JSON of compare or pacing/],
  [
    'report test/fixtures/probe-report-v1.json test/fixtures/pacing-report-v1.json',
    /^the two files must be of one kind; .* is a report of compare, and .* a report of pacing$/,
  ],
  ['pacing --hz 2 --duration 1', /^--duration must be at least 4 at 2 Hz; got 1$/],
  ['compare --duration 3600 --html test', /^--html must be .*names a folder/],
  ['compare --duration 3600 --html absent/page.html', /^--html must be a file that can be written/],
  ['pacing --duration 3600 --html package.json/page.html', /^--html must be a file/],
])('refuses "%s" before measuring', async (line, message) => {
  const error = await run(line.split(' ')).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
});

it.each([[[]], [['--help']], [['-h']], [['help']]])('lists the commands for %j', async (args) => {
  expect(await run(args)).toMatch(/^Usage: tickwright COMMAND.*compare.*pacing.*doctor/s);
});

it.each([
  ['compare --help', '--source NAME'],
  ['pacing --hz 0 -h', 'from 1 to 10000 (default 60)'],
  ['report --help', 'Usage: tickwright report FILE [FILE] [FLAGS]'],
  ['help doctor', 'Usage: tickwright doctor'],
])('explains the command in "%s"', async (line, part) => {
  expect(await run(line.split(' '))).toContain(part);
});
