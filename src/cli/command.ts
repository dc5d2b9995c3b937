import type { Flag, GivenFlags } from './flags.ts';

export interface Command {
  readonly name: string;
  /** One line, for the list of commands. */
  readonly summary: string;
  readonly flags: readonly Flag[];
  /** Returns what to print. */
  readonly run: (given: GivenFlags) => Promise<string>;
}

export const JSON_FLAG: Flag = { name: 'json', help: 'print JSON instead of text' };

export function toJson(value: object): string {
  return JSON.stringify(value, null, 2);
}
