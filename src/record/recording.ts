// A stored format: plain JSON, with no NaN, Infinity, bigint or undefined.

import type { Machine } from '../host/host.ts';
import { type FrameSummary, summarize } from '../stats/frame-summary.ts';
import { sum } from '../stats/sample.ts';

/** Recorded frames, oldest first, as lists of one length. A frame lasts until the next begins. */
export interface RecordedFrames {
  /** The loop's number for the frame. */
  readonly index: readonly number[];
  /** When it began, from the recording's `origin`. */
  readonly atNs: readonly number[];
  /** How long it lasted. */
  readonly frameNs: readonly number[];
  /** How long its callbacks ran. */
  readonly workNs: readonly number[];
  /** How long after its planned time the next frame began; null if that had none. */
  readonly nextLateNs: readonly (number | null)[];
  /** How long the garbage collections in it took. */
  readonly gcNs: readonly number[];
  /** 1 if the page was hidden for any of it, or else 0. */
  readonly hidden: readonly number[];
  /** Which of `sections` was furthest over its usual time; -1 for none. */
  readonly section: readonly number[];
  /** By how much. */
  readonly sectionGrowthNs: readonly number[];
  /** How long the thread was not running in it, idle or not. Only where its CPU clock was read. */
  readonly offCpuNs?: readonly number[];
}

/** A moment that `Recorder.mark` named. */
export interface RecordedMark {
  /** The name that was given. */
  readonly name: string;
  /** From the recording's `origin`. */
  readonly atNs: number;
}

/** A script that the browser saw in a long animation frame. */
export interface RecordedScript {
  /** Its function or else what called it, and its file, such as "onMessage (net.js)". */
  readonly name: string;
  /** When it began, from the recording's `origin`. */
  readonly atNs: number;
  /** How long it ran. */
  readonly lengthNs: number;
}

/** What `Recorder.toJSON` gives, and `tickwright report` reads. */
export interface Recording {
  /** Of this format. Fields may be added within a version. */
  readonly version: 1;
  /** Where it was recorded. */
  readonly machine: Machine;
  /** When the recorder was made, on the loop's clock, as `GameTime.fromJSON` reads it. */
  readonly origin: string;
  /** The names of the profiler's sections. */
  readonly sections: readonly string[];
  /** Oldest first. */
  readonly marks: readonly RecordedMark[];
  /** Oldest first. Only where the browser reported any. */
  readonly scripts?: readonly RecordedScript[];
  /** The frames in the history. */
  readonly frames: RecordedFrames;
}

/** 80 MB, and 4.6 hours at 60 FPS. */
export const MOST_FRAMES = 1_000_000;
export const MOST_MARKS = 10_000;
export const MOST_SCRIPTS = 10_000;
export const LONGEST_NAME = 200;

type Columns<Column> = Readonly<Record<keyof RecordedFrames, Column>>;

/** The frames in the form that is quick to work on. A list that was not recorded is empty. */
export type FrameTable = Columns<Float64Array>;

export function mapColumns<Column>(
  make: (name: keyof RecordedFrames, position: number) => Column,
): Columns<Column> {
  const names = [
    'index',
    'atNs',
    'frameNs',
    'workNs',
    'nextLateNs',
    'gcNs',
    'hidden',
    'section',
    'sectionGrowthNs',
    'offCpuNs',
  ] as const;
  return Object.fromEntries(names.map((name, at) => [name, make(name, at)])) as Columns<Column>;
}

/** Leaves out the frames in which the page was hidden. */
export function whileVisible(column: Float64Array, { hidden }: FrameTable): Float64Array {
  const kept = new Float64Array(column.length - sum(hidden));
  for (let at = 0, next = 0; at < column.length; at++) {
    if (hidden[at] === 0) kept[next++] = column[at] as number;
  }
  return kept;
}

export function summarizeVisible(frames: FrameTable): FrameSummary {
  return summarize(whileVisible(frames.frameNs, frames), sum(whileVisible(frames.workNs, frames)));
}
