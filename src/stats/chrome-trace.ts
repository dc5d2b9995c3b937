import type { History } from './history.ts';
import { nestSpans } from './nest-spans.ts';
import { SPAN_BEGIN, SPAN_END, SPAN_SECTION } from './span-recorder.ts';

/** An event of the Trace Event Format: a section's span, or the instant at which a frame ended. */
export interface TraceEvent {
  /** The section's name, or "frame". */
  readonly name: string;
  /** The category, for filtering. */
  readonly cat: 'section' | 'frame';
  /** "X" is a span and "i" an instant. */
  readonly ph: 'X' | 'i';
  /** The time on the profiler's clock, in microseconds. */
  readonly ts: number;
  /** A span's length, in microseconds. */
  readonly dur?: number;
  /** An instant's scope: the thread. */
  readonly s?: 't';
  /** Always 1. */
  readonly pid: number;
  /** Always 1. */
  readonly tid: number;
}

/** Written with `JSON.stringify`, it opens in Perfetto and in Chrome's Performance panel. */
export interface ChromeTrace {
  /** In order of time; a span comes before those inside it. */
  readonly traceEvents: TraceEvent[];
  /** The unit that viewers show. */
  readonly displayTimeUnit: 'ms';
}

const TRACK = { pid: 1, tid: 1 } as const;

function microseconds(milliseconds: number): number {
  return Math.round(milliseconds * 1e6) / 1000;
}

/** Leaves out the spans that began before `fromMs`. */
export function buildChromeTrace(
  names: readonly string[],
  spans: History,
  frameEndsMs: Float64Array,
  fromMs: number,
): ChromeTrace {
  const sections = spans.column(SPAN_SECTION);
  const beginsMs = spans.column(SPAN_BEGIN);
  const endsMs = spans.column(SPAN_END);
  const events: TraceEvent[] = [];
  // Newest first, because a parent ends after its children and has to come first in a tie.
  for (let span = spans.length - 1; span >= 0; span--) {
    const beginMs = beginsMs[span] as number;
    if (beginMs < fromMs) continue;
    const name = names[sections[span] as number] as string;
    const dur = microseconds((endsMs[span] as number) - beginMs);
    events.push({ name, cat: 'section', ph: 'X', ts: microseconds(beginMs), dur, ...TRACK });
  }
  for (const endMs of frameEndsMs) {
    events.push({
      name: 'frame',
      cat: 'frame',
      ph: 'i',
      ts: microseconds(endMs),
      s: 't',
      ...TRACK,
    });
  }
  nestSpans(events.sort((a, b) => a.ts - b.ts));
  return { traceEvents: events, displayTimeUnit: 'ms' };
}
