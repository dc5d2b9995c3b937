// Hitches in tables and words. Each function takes them worst first.

import type { ExplainedHitch } from '../../record/causes.ts';
import { culpritOf } from '../../record/culprit.ts';
import type { RecordedMark } from '../../record/recording.ts';
import {
  type Column,
  cutShort,
  formatMs,
  formatSeconds,
  type Note,
  plainCells,
  type Table,
} from '../summary.ts';

type Hitches = readonly ExplainedHitch[];
type Field = readonly [
  heading: string,
  align: Column['align'],
  text: (hitch: ExplainedHitch) => string,
];

const LISTED = 10;
const PLACE: readonly Field[] = [
  ['took', 'right', ({ frameNs }): string => formatMs(frameNs / 1e6)],
  ['at', 'right', ({ atNs }): string => formatSeconds(atNs)],
  ['frame', 'right', ({ index }): string => String(index)],
];

export function hitchTable(title: string, hitches: Hitches, marks: readonly RecordedMark[]): Table {
  const latestMark = (hitch: ExplainedHitch): string =>
    cutShort(marks.filter(({ atNs }) => atNs < hitch.atNs + hitch.frameNs).at(-1)?.name ?? '');
  return tableOf(title, hitches, [
    ...PLACE,
    [
      'off CPU',
      'right',
      ({ offCpuMs }): string => (offCpuMs === null ? '' : `${offCpuMs.toFixed(2)} ms`),
    ],
    ['cause', 'left', describeCulprit],
    ['latest mark', 'left', latestMark],
  ]);
}

export function hiddenTable(hitches: Hitches): Table {
  const hidden = hitches.filter(({ cause }) => cause === 'hidden');
  return tableOf('Longest frames while the page was hidden', hidden, PLACE);
}

/** Leaves out a column that has nothing in it. */
function tableOf(title: string, hitches: Hitches, fields: readonly Field[]): Table {
  const listed = hitches.slice(0, LISTED);
  const used = fields.filter(([, , text]) => listed.some((hitch) => text(hitch) !== ''));
  return {
    title,
    columns: used.map(([heading, align]) => ({ heading, align })),
    rows: listed.map((hitch) => plainCells(used.map(([, , text]) => text(hitch)))),
  };
}

/** A script can share a frame with a greater culprit. */
function describeCulprit(hitch: ExplainedHitch): string {
  const { label } = culpritOf(hitch);
  const { script } = hitch;
  return script === null || label.includes(script) ? label : `${label}, and script ${script}`;
}

/** What to do about each culprit in the tables of these recordings. */
export function adviceOn(...recordings: readonly Hitches[]): Note[] {
  const listed = recordings.flatMap((hitches) => hitches.slice(0, LISTED));
  const notes = new Map(listed.map(culpritOf).map(({ label, advice }) => [label, advice]));
  if (listed.some(({ offCpuMs }) => offCpuMs !== null)) {
    notes.set(
      'off CPU',
      'How much longer than in the frames around it the thread was not running.',
    );
  }
  return [...notes];
}

export function countByCause(hitches: Hitches): string {
  const counts = new Map<string, number>();
  for (const { cause } of hitches) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([cause, count]) => `${count} ${cause}`)
    .join(', ');
}
