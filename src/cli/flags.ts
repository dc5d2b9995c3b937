import { parseArgs } from 'node:util';
import { describe } from '../check/describe.ts';

/** An argument or a file was wrong. The message is one line, and says what would be right. */
export class UsageError extends Error {}

export interface Flag {
  readonly name: string;
  readonly short?: string;
  /** What the help calls its value; absent if it takes none. */
  readonly value?: string;
  readonly help: string;
}

/** The flags that were given, each with its values in order. */
export type GivenFlags = ReadonlyMap<string, readonly string[]>;

export function spell({ name, value }: Flag): string {
  return value ? `--${name} ${value}` : `--${name}`;
}

export interface Arguments {
  readonly given: GivenFlags;
  readonly operands: readonly string[];
}

export function parseArguments(
  args: readonly string[],
  flags: readonly Flag[],
  takesOperands: boolean,
): Arguments {
  const options = Object.fromEntries(
    flags.map(({ name, short, value }) => [
      name,
      { type: value ? 'string' : 'boolean', ...(short && { short }) } as const,
    ]),
  );
  // Not strict: its own errors run over several lines, and do not list the flags.
  const { tokens } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  const given = new Map<string, string[]>();
  const operands: string[] = [];
  for (const token of tokens) {
    if (token.kind === 'option-terminator') continue;
    if (token.kind === 'positional' && takesOperands) {
      operands.push(token.value);
      continue;
    }
    const flag = token.kind === 'option' && flags.find(({ name }) => name === token.name);
    if (!flag) {
      const got = describe(token.kind === 'option' ? token.rawName : token.value);
      throw new UsageError(`a flag must be one of ${flags.map(spell).join(', ')}; got ${got}`);
    }
    const { value = '', inlineValue } = token;
    if (flag.value === undefined && inlineValue) {
      throw new UsageError(`--${flag.name} takes no value; got ${describe(value)}`);
    }
    if (flag.value !== undefined && (value === '' || (!inlineValue && value.startsWith('--')))) {
      throw new UsageError(`${spell(flag)} needs its value: ${flag.help}`);
    }
    given.set(flag.name, [...(given.get(flag.name) ?? []), value]);
  }
  return { given, operands };
}

/** A flag that takes a number, with its limits. */
export interface NumberFlag extends Flag {
  readonly least: number;
  readonly most: number;
  readonly usual: number;
  readonly whole?: boolean;
}

export function numberFlag(flag: NumberFlag): NumberFlag {
  return {
    ...flag,
    help: `${flag.help}, from ${flag.least} to ${flag.most} (default ${flag.usual})`,
  };
}

export function durationFlag(limits: Omit<NumberFlag, keyof Flag>): NumberFlag {
  return numberFlag({
    name: 'duration',
    value: 'SECONDS',
    help: 'how long to measure for in all',
    ...limits,
  });
}

export function numberOf(given: GivenFlags, flag: NumberFlag): number {
  const { name, least, most, usual, whole } = flag;
  const text = given.get(name)?.at(-1);
  const value = Number(text ?? usual);
  if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
  const demand = `a ${whole ? 'whole ' : ''}number from ${least} to ${most}`;
  throw new UsageError(`--${name} must be ${demand}; got ${describe(text)}`);
}
