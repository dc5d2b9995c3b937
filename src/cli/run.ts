import { readFileSync } from 'node:fs';
import { describe } from '../check/describe.ts';
import { type Command, commandHelp, programHelp } from './command.ts';
import { compareCommand } from './compare/command.ts';
import { doctorCommand } from './doctor.ts';
import { type Flag, parseArguments, UsageError } from './flags.ts';
import { pacingCommand } from './pacing/command.ts';
import { reportCommand } from './report/command.ts';

const COMMANDS: readonly Command[] = [compareCommand, pacingCommand, reportCommand, doctorCommand];

const COMMON_FLAGS: readonly Flag[] = [
  { name: 'help', short: 'h', help: 'print this help' },
  { name: 'version', short: 'v', help: 'print the version' },
];

/** Runs a command line, and returns what to print. */
export async function run(args: readonly string[]): Promise<string> {
  const [name, ...rest] = args;
  if (name === 'help') return run([...rest, '--help']);
  const command = COMMANDS.find((known) => known.name === name);
  if (command === undefined && name !== undefined && !isCommonFlag(name)) {
    const names = COMMANDS.map((known) => known.name).join(', ');
    throw new UsageError(`the command must be one of ${names}; got ${describe(name)}`);
  }
  const flags = [...(command?.flags ?? []), ...COMMON_FLAGS];
  const { given, operands } = parseArguments(
    command ? rest : args.slice(0, 1),
    flags,
    command?.operands !== undefined,
  );
  if (given.has('version')) return installedVersion();
  if (command === undefined) return programHelp(COMMANDS, flags);
  return given.has('help') ? commandHelp(command, flags) : command.run(given, operands);
}

function isCommonFlag(arg: string): boolean {
  return COMMON_FLAGS.some(({ name, short }) => arg === `--${name}` || arg === `-${short}`);
}

function installedVersion(): string {
  return JSON.parse(readFileSync(`${__dirname}/../../package.json`, 'utf8')).version;
}
