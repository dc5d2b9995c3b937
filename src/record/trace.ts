import type { TraceEvent } from '../stats/chrome-trace.ts';
import { explainHitches } from './causes.ts';
import type { FrameTable, RecordedMark } from './recording.ts';

/** An event of the Trace Event Format, in a recording's trace. */
export interface RecordingTraceEvent {
  /** "frame", "hitch: " and its cause, "work", a section's or a mark's name, or "thread_name". */
  readonly name: string;
  /** The category, for filtering. */
  readonly cat: 'frame' | 'work' | 'section' | 'mark' | '__metadata';
  /** "X" is a span and "I" an instant; "M" names a track. */
  readonly ph: 'X' | 'I' | 'M';
  /** The time on the loop's clock, in microseconds. */
  readonly ts: number;
  /** A span's length, in microseconds. */
  readonly dur?: number;
  /** An instant's scope: the track. */
  readonly s?: 't';
  /** Always 1. */
  readonly pid: number;
  /** The track: 1 for frames, 2 for work and sections, 3 for marks. */
  readonly tid: number;
  /** What a viewer shows when the event is selected. */
  readonly args: Readonly<Record<string, string | number | null>>;
}

/** Written with `JSON.stringify`, it opens in Perfetto and in Chrome's Performance panel. */
export interface RecordingTrace {
  /** In order of time; a span comes before those inside it. */
  readonly traceEvents: RecordingTraceEvent[];
  /** The unit that viewers show. */
  readonly displayTimeUnit: 'ms';
}

export interface TraceParts {
  readonly originNs: number;
  readonly frames: FrameTable;
  readonly sections: readonly string[];
  readonly marks: readonly RecordedMark[];
  /** The profiler's events, if they are on the same clock. */
  readonly profiled: readonly TraceEvent[];
}

/** About 35 MB of JSON. Viewers crawl on much more. */
const MOST_TRACED_FRAMES = 100_000;
const TRACKS = ['Frames', 'Work', 'Marks'] as const;
const FRAMES = 1;
const WORK = 2;
const MARKS = 3;

export function buildTrace({
  originNs,
  frames,
  sections,
  marks,
  profiled,
}: TraceParts): RecordingTrace {
  const hitches = new Map(explainHitches(frames, sections).map((hitch) => [hitch.row, hitch]));
  const microseconds = (atNs: number): number => (originNs + atNs) / 1000;
  const firstRow = Math.max(frames.index.length - MOST_TRACED_FRAMES, 0);
  const events: RecordingTraceEvent[] = [];
  for (let row = firstRow; row < frames.index.length; row++) {
    const cell = (column: keyof FrameTable): number => frames[column][row] as number;
    const hitch = hitches.get(row);
    const span = { ph: 'X', ts: microseconds(cell('atNs')), pid: 1 } as const;
    // Viewers drop a span that overlaps the next, as one that a host has timed can.
    const untilNextNs = (frames.atNs[row + 1] ?? Number.POSITIVE_INFINITY) - cell('atNs');
    const index = cell('index');
    events.push(
      {
        name: hitch ? `hitch: ${hitch.cause}` : 'frame',
        cat: 'frame',
        ...span,
        dur: Math.max(Math.min(cell('frameNs'), untilNextNs), 0) / 1000,
        tid: FRAMES,
        args: { index, ms: cell('frameNs') / 1e6, ...(hitch && { section: hitch.section }) },
      },
      {
        name: 'work',
        cat: 'work',
        ...span,
        dur: cell('workNs') / 1000,
        tid: WORK,
        args: { index },
      },
    );
  }
  const from = events[0]?.ts ?? Number.NEGATIVE_INFINITY;
  for (const { name, ph, ts, dur = 0 } of profiled) {
    if (ph === 'X') events.push({ name, cat: 'section', ph, ts, dur, pid: 1, tid: WORK, args: {} });
  }
  for (const { name, atNs } of marks) {
    // Chrome's panel drops the other spelling of an instant, 'i'.
    events.push({
      name,
      cat: 'mark',
      ph: 'I',
      ts: microseconds(atNs),
      s: 't',
      pid: 1,
      tid: MARKS,
      args: {},
    });
  }
  const shown = events.filter(({ ts }) => firstRow === 0 || ts >= from).sort((a, b) => a.ts - b.ts);
  const trackNames = TRACKS.map(
    (name, at): RecordingTraceEvent => ({
      name: 'thread_name',
      cat: '__metadata',
      ph: 'M',
      ts: 0,
      pid: 1,
      tid: at + 1,
      args: { name },
    }),
  );
  return { traceEvents: [...trackNames, ...shown], displayTimeUnit: 'ms' };
}
