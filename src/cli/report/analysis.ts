// A recording in words and figures.

import type { Machine } from '../../host/host.ts';
import { type ExplainedHitch, explainHitches, type HitchCause } from '../../record/causes.ts';
import {
  type FrameTable,
  mapColumns,
  type RecordedMark,
  type Recording,
  summarizeVisible,
  whileVisible,
} from '../../record/recording.ts';
import type { FrameSummary } from '../../stats/frame-summary.ts';
import { share, sum } from '../../stats/sample.ts';
import {
  columnsOfFigures,
  columnsOfText,
  counted,
  describeMachine,
  formatMs,
  type Measure,
  plainCells,
  type Summary,
  type Table,
} from '../summary.ts';

export interface Analysis {
  readonly machine: Machine;
  readonly frames: FrameTable;
  readonly summary: FrameSummary;
  readonly hiddenMs: number;
  /** Worst first. */
  readonly hitches: readonly ExplainedHitch[];
  /** In order of time. */
  readonly marks: readonly RecordedMark[];
}

const LISTED_HITCHES = 10;
const LISTED_MARKS = 20;
const CAUSES: Readonly<Record<HitchCause, string>> = {
  work: "the frame's own callbacks, with the profiler's section that grew most",
  gc: 'a garbage collection',
  late: 'the next frame was due, and the thread was busy with something else or not running',
  hidden: 'the page was hidden. That time is in none of the figures',
  unknown: 'nothing that was recorded accounts for it',
};

export function analyse({ machine, frames: lists, sections, marks }: Recording): Analysis {
  // Null becomes 0, which is no evidence of lateness either.
  const frames = mapColumns((name) => new Float64Array(lists[name] as number[]));
  return {
    machine,
    frames,
    summary: summarizeVisible(frames),
    hiddenMs: (sum(frames.frameNs) - sum(whileVisible(frames.frameNs, frames))) / 1e6,
    hitches: explainHitches(frames, sections),
    marks: [...marks].sort((a, b) => a.atNs - b.atNs),
  };
}

/** What `--json` prints: a stored format. */
export function analysisToJson({ machine, summary, hiddenMs, hitches, marks }: Analysis): object {
  return {
    version: 1,
    machine,
    summary,
    hiddenMs,
    hitches: hitches.map(({ index, atNs, frameNs, cause, section }) => ({
      index,
      atMs: atNs / 1e6,
      ms: frameNs / 1e6,
      cause,
      section,
    })),
    marks: marks.map(({ name, atNs }) => ({ name, atMs: atNs / 1e6 })),
  };
}

export function summarizeAnalysis(analysis: Analysis): Summary {
  const { machine, summary, hitches, marks } = analysis;
  const causes = new Set(hitches.map(({ cause }) => cause));
  const times = frameTimes(summary);
  const figures: Table = {
    columns: columnsOfFigures([...times.map(([name]) => name), 'load']),
    rows: [
      plainCells([
        ...times.map(([, spanMs]) => formatMs(spanMs)),
        `${(summary.load * 100).toFixed(0)}%`,
      ]),
    ],
  };
  return {
    title: 'Recording',
    origins: [describeMachine(machine)],
    answer: answerOf(analysis),
    tables: [figures, hitchTable(analysis, 'Worst hitches'), markTable(marks)].filter(
      ({ rows }) => rows.length > 0,
    ),
    notes: [
      [
        [
          'slowest',
          'the mean of the slowest frames, which as a rate is the "1% low" or the "0.1% low"',
        ],
        ['load', 'the share of the time that callbacks ran'],
        ['hitch', 'a frame that took over 1.5 times the median of the 20 around it'],
      ],
      Object.entries(CAUSES).filter(([cause]) => causes.has(cause as HitchCause)),
    ],
  };
}

export function measuresOfAnalysis({ summary, hitches, hiddenMs }: Analysis): Measure[] {
  const felt = hitches.filter(({ cause }) => cause !== 'hidden');
  return [
    { name: 'frames', value: summary.frames },
    ...frameTimes(summary).map(
      ([name, value]): Measure => ({
        name,
        value: summary.frames > 0 ? value : null,
        unit: 'ms',
        leads: name === 'mean' || name === 'p99',
      }),
    ),
    { name: 'mean work', value: summary.meanMs * summary.load, unit: 'ms' },
    { name: 'hidden', value: hiddenMs, unit: 'ms' },
    { name: 'hitches', value: felt.length, leads: true },
  ];
}

function frameTimes(summary: FrameSummary): [name: string, ms: number][] {
  return [
    ['mean', summary.meanMs],
    ['median', summary.p50Ms],
    ['p99', summary.p99Ms],
    ['p99.9', share(1000, summary.p999Fps)],
    ['slowest 1%', share(1000, summary.slowest1PercentAverageFps)],
    ['slowest 0.1%', share(1000, summary.slowest01PercentAverageFps)],
    ['worst', summary.maxMs],
  ];
}

function answerOf({ summary, hitches, hiddenMs }: Analysis): Summary['answer'] {
  const { frames, meanMs } = summary;
  const hidden =
    hiddenMs > 0
      ? [`The page was hidden for ${formatSeconds(hiddenMs * 1e6)}, which is left out.`]
      : [];
  if (frames === 0) return ['no frames', ...hidden];
  const felt = hitches.filter(({ cause }) => cause !== 'hidden');
  const [worst] = felt;
  const extent = `${counted(frames, 'frame')} in ${formatSeconds(frames * meanMs * 1e6)}`;
  const pace = `${extent}: ${share(1000, meanMs).toFixed(1)} FPS on average.`;
  if (worst === undefined) return ['no hitches', pace, ...hidden];
  const byCause = Object.keys(CAUSES)
    .map((name) => ({ name, count: felt.filter(({ cause }) => cause === name).length }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .map(({ name, count }) => `${count} ${name}`);
  return [
    `${counted(felt.length, 'hitch', 'hitches')}, the worst ${formatMs(worst.frameNs / 1e6)} (${worst.cause === 'unknown' ? 'cause unknown' : describeCause(worst)})`,
    `By cause: ${byCause.join(', ')}.`,
    pace,
    ...hidden,
  ];
}

export function hitchTable({ hitches, marks }: Analysis, title: string): Table {
  const rowOf = (hitch: ExplainedHitch): string[] => [
    formatMs(hitch.frameNs / 1e6),
    formatSeconds(hitch.atNs),
    String(hitch.index),
    describeCause(hitch),
    marks.filter(({ atNs }) => atNs < hitch.atNs + hitch.frameNs).at(-1)?.name ?? '',
  ];
  return {
    title,
    columns: [
      ...columnsOfFigures(['took', 'at', 'frame']),
      ...columnsOfText(['cause', marks.length > 0 ? 'latest mark' : '']),
    ],
    rows: hitches.slice(0, LISTED_HITCHES).map((hitch) => plainCells(rowOf(hitch))),
  };
}

function markTable(marks: readonly RecordedMark[]): Table {
  return {
    title:
      marks.length > LISTED_MARKS ? `The last ${LISTED_MARKS} of ${marks.length} marks` : 'Marks',
    columns: [...columnsOfFigures(['at']), ...columnsOfText(['name'])],
    rows: marks
      .slice(-LISTED_MARKS)
      .map(({ name, atNs }) => plainCells([formatSeconds(atNs), name])),
  };
}

function describeCause({ cause, section }: ExplainedHitch): string {
  return section === null ? cause : `${cause} in ${section}`;
}

function formatSeconds(spanNs: number): string {
  return `${(spanNs / 1e9).toFixed(2)} s`;
}
