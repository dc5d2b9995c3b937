// Two recordings side by side: which is slower, and the hitches of each.

import { basename } from 'node:path';
import type { Presentation } from '../reporting.ts';
import {
  type Analysis,
  describePace,
  feltHitches,
  formatFps,
  hitchesPerMinute,
} from './analysis.ts';
import { adviceOn, hitchTable } from './hitches.ts';
import { plotRecordings } from './plots.ts';
import { LABELS, type Opened, sideBySide } from './side-by-side.ts';

export type OpenedRecording = Opened & { readonly analysis: Analysis };
type Side = OpenedRecording & { readonly label: string };

/** Mean frame times within this ratio count as one pace: a few hitches move the mean that much. */
const SAME_PACE = 1.02;

export function compareRecordings(a: OpenedRecording, b: OpenedRecording): Presentation {
  const sides: [Side, Side] = [
    { ...a, label: LABELS[0] },
    { ...b, label: LABELS[1] },
  ];
  const both = sideBySide(a, b, () => plotRecordings(sides));
  const [changes] = both.summary.answer;
  const hitchTables = sides
    .map(({ label, analysis }) =>
      hitchTable(`Worst hitches of ${label}`, feltHitches(analysis), analysis.marks),
    )
    .filter(({ rows }) => rows.length > 0);
  return {
    ...both,
    summary: {
      ...both.summary,
      answer: [verdictOf(...sides), `B − A: ${changes}.`, ...sides.map(describeSide)],
      tables: [...both.summary.tables, ...hitchTables],
      notes: [
        adviceOn(feltHitches(a.analysis), feltHitches(b.analysis)),
        [
          [
            'hitch',
            'a frame far slower than those around it, so a run that is slow throughout has few',
          ],
        ],
      ],
    },
  };
}

function verdictOf(a: Side, b: Side): string {
  const empty = [a, b].find(({ analysis }) => analysis.summary.frames === 0);
  if (empty) return `${nameOf(empty)} has no frames`;
  const meanMs = ({ analysis }: Side): number => analysis.summary.meanMs;
  const fps = ({ analysis }: Side): string => formatFps(analysis.summary);
  const [slower, faster] = meanMs(a) > meanMs(b) ? [a, b] : [b, a];
  if (meanMs(slower) > meanMs(faster) * SAME_PACE) {
    return `${nameOf(slower)} is slower, at ${fps(slower)} against ${fps(faster)}`;
  }
  const [inA, inB] = [a, b].map(({ analysis }) => hitchesPerMinute(analysis).toFixed(1));
  return `about the same pace, with ${inA} hitches a minute in A and ${inB} in B`;
}

function nameOf({ label, path }: Side): string {
  return `${label} (${basename(path)})`;
}

function describeSide({ label, path, analysis, summary }: Side): string {
  if (analysis.summary.frames === 0) return `${label} is ${path}.`;
  return `${label} is ${path}. ${describePace(analysis.summary)} It has ${summary.answer[0]}.`;
}
