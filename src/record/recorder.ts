import { checkInteger, checkOptions, outOfRange, wrongType } from '../check/arguments.ts';
import type { Clock } from '../clock/clock.ts';
import { host } from '../host/host.ts';
import type { FrameReport } from '../loop/frame-runner.ts';
import { clockOfLoop, type GameLoop, listenToFrames } from '../loop/game-loop.ts';
import type { FrameSummary } from '../stats/frame-summary.ts';
import { History } from '../stats/history.ts';
import { internalsOf, Profiler } from '../stats/profiler.ts';
import { type GameTime, saturatedTimeOf } from '../time/game-time.ts';
import { explainHitches, type HitchCause } from './causes.ts';
import { type Collection, CollectionWatch, SectionWatch, VisibilityWatch } from './evidence.ts';
import {
  type FrameTable,
  LONGEST_NAME,
  MOST_FRAMES,
  MOST_MARKS,
  mapColumns,
  type RecordedMark,
  type Recording,
  summarizeVisible,
} from './recording.ts';
import { buildTrace, type RecordingTrace } from './trace.ts';

/** Options of `Recorder`. */
export interface RecorderOptions {
  /** The loop to record, from its next frame on. */
  readonly loop: GameLoop;
  /** Lets a hitch name the section that grew. */
  readonly profiler?: Profiler | undefined;
  /** Frames kept, up to 1,000,000. 36,000 by default: ten minutes at 60 FPS, in 2.6 MB. */
  readonly history?: number | undefined;
}

/** A frame that took over 1.5 times the median of the 20 around it. */
export interface Hitch {
  /** The loop's number for the frame. */
  readonly index: number;
  /** When it began, on the loop's clock. */
  readonly at: GameTime;
  /** How long it was until the next frame began. */
  readonly ms: number;
  /** `'unknown'` unless something that was recorded accounts for it. */
  readonly cause: HitchCause;
  /** For `'work'`, the profiler's section that grew most; otherwise null. */
  readonly section: string | null;
}

const DEFAULT_HISTORY = 36_000;
/** A row's cells, in the order of `mapColumns`. */
const INDEX = 0;
const AT = 1;
const FRAME = 2;
const WORK = 3;
const NEXT_LATE = 4;
const GC = 5;
const HIDDEN = 6;
const SECTION = 7;
const SECTION_GROWTH = 8;
const COLUMNS = 9;

/** Keeps a loop's latest frames, with what it takes to name the cause of each hitch. */
export class Recorder implements Disposable {
  readonly #clock: Clock;
  readonly #profiler: Profiler | undefined;
  readonly #history: number;
  readonly #origin: GameTime;
  readonly #originNs: number;
  /** One more than the history, for the newest frame, whose length is not known yet. */
  readonly #rows: History;
  /** Up to twice as many as are kept, so that old ones go in batches. */
  #marks: RecordedMark[] = [];
  readonly #sections: SectionWatch | undefined;
  readonly #visibility: VisibilityWatch;
  readonly #collections: CollectionWatch;
  /** Whether the loop itself ran the newest frame, rather than a host with times of its own. */
  #wasPlanned: boolean = false;
  /** It belongs to the newest frame only if the loop goes on without a stop. */
  #gcSinceWorkNs: number = 0;
  #detach: (() => void) | undefined;

  constructor(options: RecorderOptions) {
    checkOptions(options, '{ loop, profiler }');
    const { loop, profiler, history = DEFAULT_HISTORY } = options;
    if (profiler !== undefined && !(profiler instanceof Profiler)) {
      throw wrongType('profiler', 'a Profiler', profiler);
    }
    this.#history = checkInteger(history, 'history', 1, MOST_FRAMES);
    this.#clock = clockOfLoop(loop);
    this.#profiler = profiler;
    this.#origin = this.#clock.now();
    this.#originNs = Number(this.#origin.ticks);
    this.#rows = new History(COLUMNS, this.#history + 1);
    this.#sections = profiler && new SectionWatch(internalsOf(profiler).tallies);
    this.#visibility = new VisibilityWatch();
    this.#collections = new CollectionWatch(this.#clock, (found) => this.#addCollections(found));
    this.#detach = listenToFrames(loop, (frame) => this.#addFrame(frame));
  }

  /** Names this moment, in up to 200 characters. The newest 10,000 marks are kept. */
  mark(name: string): void {
    if (typeof name !== 'string') throw wrongType('name', 'a string', name);
    if (name.length > LONGEST_NAME) {
      throw outOfRange('name', `at most ${LONGEST_NAME} characters long`, name);
    }
    if (this.#detach === undefined) return;
    this.#marks.push({ name, atNs: Number(this.#clock.now().ticks - this.#origin.ticks) });
    if (this.#marks.length === 2 * MOST_MARKS) this.#marks = this.#marks.slice(MOST_MARKS);
  }

  /** Worst first. Node tells of a collection a turn or two of the event loop after it. */
  hitches(): Hitch[] {
    return explainHitches(this.#frames(), this.#sectionNames()).map(
      ({ index, atNs, frameNs, cause, section }) => ({
        index,
        at: saturatedTimeOf(this.#origin.ticks + BigInt(atNs)),
        ms: frameNs / 1e6,
        cause,
        section,
      }),
    );
  }

  /** The frames in the history, less those in which the page was hidden. */
  summary(): FrameSummary {
    return summarizeVisible(this.#frames());
  }

  /** Saved with `JSON.stringify`, it opens in `tickwright report`. */
  toJSON(): Recording {
    const frames = this.#frames();
    return {
      version: 1,
      machine: host().machine(),
      origin: this.#origin.toJSON(),
      sections: this.#sectionNames().map((name) => name.slice(0, LONGEST_NAME)),
      marks: this.#marksOf(frames),
      frames: {
        ...mapColumns((name) => Array.from(frames[name])),
        nextLateNs: Array.from(frames.nextLateNs, (lateNs) =>
          Number.isNaN(lateNs) ? null : lateNs,
        ),
      },
    };
  }

  /** The newest 100,000 frames and their marks, with the profiler's spans if it has this clock. */
  toChromeTrace(): RecordingTrace {
    const frames = this.#frames();
    const profiler = this.#profiler;
    const sharesClock = profiler !== undefined && internalsOf(profiler).clock === this.#clock;
    return buildTrace({
      originNs: this.#originNs,
      frames,
      sections: this.#sectionNames(),
      marks: this.#marksOf(frames),
      profiled: sharesClock ? profiler.toChromeTrace().traceEvents : [],
    });
  }

  /** Stops recording for good. What was recorded can still be read. */
  stop(): void {
    this.#detach?.();
    this.#detach = undefined;
    this.#visibility.stop();
    this.#collections.stop();
  }

  /** The same as `stop()`. */
  [Symbol.dispose](): void {
    this.stop();
  }

  #addFrame(frame: FrameReport): void {
    const rows = this.#rows;
    const wasHidden = this.#visibility.takeHidden();
    const atNs = frame.startNs - this.#originNs;
    const isPlanned = !Number.isNaN(frame.lateNs);
    let row = rows.rowAt(0);
    if (rows.length > 0 && !frame.first) {
      const { cells } = rows;
      // After a stall, a screen stamps a frame with a refresh from before it. By the loop's delta,
      // the stall would then belong to the frame after the one that it struck.
      cells[row + FRAME] =
        isPlanned || this.#wasPlanned
          ? Math.max(atNs - (cells[row + AT] as number), 0)
          : frame.realDeltaNs;
      cells[row + NEXT_LATE] = frame.lateNs;
      cells[row + GC] = (cells[row + GC] as number) + this.#gcSinceWorkNs;
      cells[row + HIDDEN] = wasHidden ? 1 : 0;
      row = rows.append();
    } else if (rows.length === 0 || this.#newestCounts()) row = rows.append();
    const { cells } = rows;
    const sections = this.#sections;
    sections?.endFrame();
    this.#wasPlanned = isPlanned;
    this.#gcSinceWorkNs = 0;
    cells[row + INDEX] = frame.index;
    cells[row + AT] = atNs;
    cells[row + FRAME] = frame.workNs;
    cells[row + WORK] = frame.workNs;
    cells[row + NEXT_LATE] = Number.NaN;
    cells[row + GC] = 0;
    cells[row + HIDDEN] = 0;
    cells[row + SECTION] = sections === undefined ? -1 : sections.grown;
    cells[row + SECTION_GROWTH] = sections === undefined ? 0 : sections.growthNs;
  }

  /**
   * Of a frame with none after it, only the work is known. It counts if that alone outlasted the
   * frame before, so that a recording that is saved because of a slow frame has that frame.
   */
  #newestCounts(): boolean {
    const rows = this.#rows;
    if (rows.length < 2) return false;
    return (
      (rows.cells[rows.rowAt(0) + WORK] as number) > (rows.cells[rows.rowAt(1) + FRAME] as number)
    );
  }

  #addCollections(newestFirst: readonly Collection[]): void {
    const rows = this.#rows;
    const { cells } = rows;
    let age = 0;
    for (const { atTicks, lengthNs } of newestFirst) {
      // By its middle, since the two clocks are not matched to the microsecond.
      const middleNs = Number(atTicks - this.#origin.ticks) + lengthNs / 2;
      while (age < rows.length && (cells[rows.rowAt(age) + AT] as number) > middleNs) age++;
      if (age === rows.length) return;
      const row = rows.rowAt(age);
      if (middleNs - (cells[row + AT] as number) <= (cells[row + FRAME] as number)) {
        cells[row + GC] = (cells[row + GC] as number) + lengthNs;
      } else if (age === 0) this.#gcSinceWorkNs += lengthNs;
    }
  }

  #frames(): FrameTable {
    this.#collections.flush();
    const rows = this.#rows;
    const column = this.#newestCounts()
      ? (at: number): Float64Array => rows.column(at, this.#history)
      : (at: number): Float64Array => rows.column(at).subarray(0, -1);
    return mapColumns((_, at) => column(at));
  }

  #sectionNames(): string[] {
    return this.#profiler ? internalsOf(this.#profiler).tallies.map(({ name }) => name) : [];
  }

  /** A mark goes when the frames around it have gone. */
  #marksOf({ atNs }: FrameTable): RecordedMark[] {
    const fromNs =
      this.#rows.length > this.#history ? (atNs[0] as number) : Number.NEGATIVE_INFINITY;
    return this.#marks
      .slice(-MOST_MARKS)
      .filter((mark) => mark.atNs >= fromNs)
      .map((mark) => ({ ...mark }));
  }
}
