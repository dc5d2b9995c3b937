import { type Flag, type GivenFlags, spell } from './flags.ts';
import { escapeAll, formatList } from './terminal/layout.ts';

export interface Command {
  readonly name: string;
  /** What the help calls the arguments that are not flags; absent if it takes none. */
  readonly operands?: string;
  /** One line, for the list of commands. */
  readonly summary: string;
  readonly flags: readonly Flag[];
  /** Returns what to print. */
  readonly run: (given: GivenFlags, operands: readonly string[]) => Promise<string>;
}

/** The command failed, but has a result that is still worth printing. */
export class FailureWithOutput extends Error {
  readonly output: string;

  constructor(message: string, output: string) {
    super(message);
    this.output = output;
  }
}

export const JSON_FLAG: Flag = { name: 'json', help: 'print JSON instead of text' };

export function toJson(value: object): string {
  // JSON escapes the other control characters itself. A terminal obeys these too.
  return escapeAll(JSON.stringify(value, null, 2), /[\u007f-\u009f\p{Bidi_Control}]/gu);
}

export function programHelp(commands: readonly Command[], flags: readonly Flag[]): string {
  return [
    'Usage: tickwright COMMAND [FLAGS]',
    "Measures this machine's clocks and timers, and shows saved reports and recordings.",
    `Commands:\n${formatList(commands.map(({ name, summary }) => [`  ${name}`, summary]))}`,
    flagHelp(flags),
    'Run "tickwright COMMAND --help" for the flags of a command.',
  ].join('\n\n');
}

export function commandHelp({ name, operands, summary }: Command, flags: readonly Flag[]): string {
  const usage = ['Usage: tickwright', name, operands, '[FLAGS]'].filter(Boolean).join(' ');
  return [usage, summary, flagHelp(flags)].join('\n\n');
}

function flagHelp(flags: readonly Flag[]): string {
  const label = (flag: Flag): string =>
    `  ${flag.short ? `-${flag.short},` : '   '} ${spell(flag)}`;
  return `Flags:\n${formatList(flags.map((flag) => [label(flag), flag.help]))}`;
}
