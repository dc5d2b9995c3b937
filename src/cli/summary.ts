import type { Machine } from '../host/host.ts';

export type Tone = 'good' | 'warning' | 'bad';

export interface Cell {
  readonly text: string;
  readonly tone?: Tone;
}

export interface Column {
  readonly heading: string;
  readonly align: 'left' | 'right';
}

export type Note = readonly [label: string, text: string];

/** A report in words and figures, for the terminal and the page alike. */
export interface Summary {
  readonly title: string;
  readonly machine: Machine;
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Cell[])[];
  /** Groups of labelled remarks, under the table. */
  readonly notes: readonly (readonly Note[])[];
}

export function describeMachine({ os, release, arch, cpu, cores, runtime }: Machine): string {
  const processors = `${cores} ${cores === 1 ? 'core' : 'cores'}`;
  return [`${os} ${release} ${arch}`.trim(), cpu, processors, runtime].filter(Boolean).join(', ');
}

export function columnsOfFigures(headings: readonly string[]): Column[] {
  return headings.map((heading) => ({ heading, align: 'right' }));
}
