import { checkInteger, outOfRange, wrongType } from '../check/arguments.ts';
import { BeatCursor, SHORTEST_BEAT_TICKS } from '../clock/beat-cursor.ts';
import { Scaler } from '../clock/scale.ts';
import { Cadence } from '../time/cadence.ts';
import { MAX_TICKS } from '../time/game-time.ts';
import { LONGEST_AVERAGE } from './settings.ts';
import { Smoother } from './smoother.ts';
import { Timeline } from './timeline.ts';

/** A loop's times, counts and remainders as plain JSON. Times are ticks, as decimal strings. */
export interface LoopSnapshot {
  /** The version of this format. */
  readonly version: 1;
  /** `loop.realTime` */
  readonly realTime: string;
  /** `loop.unscaledTime` */
  readonly unscaledTime: string;
  /** `loop.gameTime` */
  readonly gameTime: string;
  /** `loop.fixedTime` */
  readonly fixedTime: string;
  /** `loop.droppedTime` */
  readonly droppedTime: string;
  /** `loop.droppedSteps` */
  readonly droppedSteps: number;
  /** The index of the latest frame. */
  readonly frameIndex: number;
  /** The index of the latest step. */
  readonly stepIndex: number;
  /** The step's period as `ticks / beats`, and how far `fixedTime` was rounded up, over `beats`. */
  readonly stepPhase: readonly [ticks: string, beats: string, rounding: string];
  /** The same for `captureStep` and `unscaledTime`; null outside capture mode. */
  readonly capturePhase: readonly [ticks: string, beats: string, rounding: string] | null;
  /** The part of a tick that `timeScale` carries, as a decimal. */
  readonly scaleRemainder: string;
  /** The time that smoothing has yet to pay out. */
  readonly smoothingOwed: string;
  /** The deltas being averaged, oldest first. */
  readonly smoothingRecent: readonly string[];
}

// No number has as many digits as these allow, so only damage is refused.
const INTEGER = /^-?\d{1,400}$/;
const REMAINDER = /^0(\.\d{1,400})?$/;

export function snapshotOf(timeline: Timeline): LoopSnapshot {
  const { steps, capture, smoother } = timeline;
  return {
    version: 1,
    realTime: String(timeline.realTicks),
    unscaledTime: String(timeline.unscaledTicks),
    gameTime: String(timeline.gameTicks),
    fixedTime: String(steps.ticks),
    droppedTime: String(timeline.droppedTicks),
    droppedSteps: timeline.droppedSteps,
    frameIndex: timeline.frameIndex,
    stepIndex: timeline.stepIndex,
    stepPhase: phaseOf(steps),
    capturePhase: capture === undefined ? null : phaseOf(capture),
    scaleRemainder: timeline.scaler.remainder,
    smoothingOwed: String(smoother.owedTicks),
    smoothingRecent: smoother.recent.map(String),
  };
}

/** Builds a new timeline, so that a snapshot that is refused halfway has changed nothing. */
export function timelineOf(state: LoopSnapshot): Timeline {
  if (typeof state !== 'object' || state === null) {
    throw wrongType('snapshot', 'an object from snapshot(): use JSON.parse() on text', state);
  }
  if (state.version !== 1) throw outOfRange('snapshot.version', '1', state.version);
  const gameTicks = readInteger(state.gameTime, 'gameTime');
  const fixedTicks = readInteger(state.fixedTime, 'fixedTime', 0n, gameTicks);
  const timeline = new Timeline(readPhase(state.stepPhase, 'stepPhase', fixedTicks));
  timeline.gameTicks = gameTicks;
  timeline.realTicks = readInteger(state.realTime, 'realTime');
  timeline.unscaledTicks = readInteger(state.unscaledTime, 'unscaledTime');
  timeline.droppedTicks = readInteger(state.droppedTime, 'droppedTime', 0n, timeline.realTicks);
  timeline.droppedSteps = readCount(state.droppedSteps, 'droppedSteps', Number.MAX_VALUE);
  timeline.frameIndex = readCount(state.frameIndex, 'frameIndex', Number.MAX_SAFE_INTEGER);
  const mostSteps = Number(fixedTicks / SHORTEST_BEAT_TICKS);
  timeline.stepIndex = readCount(state.stepIndex, 'stepIndex', mostSteps);
  if (state.capturePhase !== null) {
    timeline.capture = readPhase(state.capturePhase, 'capturePhase', timeline.unscaledTicks);
  }
  timeline.scaler = new Scaler(readText(state.scaleRemainder, 'scaleRemainder', REMAINDER));
  timeline.smoother = new Smoother(
    readInteger(state.smoothingOwed, 'smoothingOwed', -timeline.unscaledTicks, timeline.realTicks),
    Array.from(readList(state.smoothingRecent, 'smoothingRecent', LONGEST_AVERAGE), (ticks) =>
      readInteger(ticks, 'smoothingRecent'),
    ),
  );
  return timeline;
}

function phaseOf({ cadence, rounding }: BeatCursor): LoopSnapshot['stepPhase'] {
  return [String(cadence.ticks), String(cadence.beats), String(rounding)];
}

function readPhase(value: unknown, name: string, atTicks: bigint): BeatCursor {
  const [period, count, rounding] = readList(value, name, 3);
  const beats = readInteger(count, name, 1n, 10n ** 400n);
  const ticks = readInteger(period, name, beats * SHORTEST_BEAT_TICKS, beats * MAX_TICKS);
  const cadence = new Cadence(ticks, beats);
  return new BeatCursor(cadence, atTicks, readInteger(rounding, name, 0n, cadence.beats - 1n));
}

function readInteger(
  value: unknown,
  name: string,
  least: bigint = 0n,
  most: bigint = MAX_TICKS,
): bigint {
  const integer = BigInt(readText(value, name, INTEGER));
  if (integer < least || integer > most) throw damaged(outOfRange, name, value);
  return integer;
}

function readCount(value: unknown, name: string, most: number): number {
  return checkInteger(value, `snapshot.${name}`, 0, most);
}

function readText(value: unknown, name: string, form: RegExp): string {
  if (typeof value !== 'string') throw damaged(wrongType, name, value);
  if (!form.test(value)) throw damaged(outOfRange, name, value);
  return value;
}

function readList(value: unknown, name: string, longest: number): unknown[] {
  if (!Array.isArray(value) || value.length > longest) throw damaged(wrongType, name, value);
  return value;
}

function damaged(refusal: typeof wrongType, name: string, value: unknown): Error {
  return refusal(`snapshot.${name}`, 'as snapshot() wrote it, but is damaged', value);
}
