import type { Command } from './command.ts';
import { type Flag, spell } from './flags.ts';
import { formatList } from './terminal/layout.ts';

export function programHelp(commands: readonly Command[], flags: readonly Flag[]): string {
  return [
    'Usage: tickwright COMMAND [FLAGS]',
    "Measures this machine's clocks and timers.",
    `Commands:\n${formatList(commands.map(({ name, summary }) => [`  ${name}`, summary]))}`,
    flagHelp(flags),
    'Run "tickwright COMMAND --help" for the flags of a command.',
  ].join('\n\n');
}

export function commandHelp({ name, summary }: Command, flags: readonly Flag[]): string {
  return [`Usage: tickwright ${name} [FLAGS]`, summary, flagHelp(flags)].join('\n\n');
}

function flagHelp(flags: readonly Flag[]): string {
  const label = (flag: Flag): string =>
    `  ${flag.short ? `-${flag.short},` : '   '} ${spell(flag)}`;
  return `Flags:\n${formatList(flags.map((flag) => [label(flag), flag.help]))}`;
}
