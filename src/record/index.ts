export type { HitchCause } from './causes.ts';
export { type Hitch, Recorder, type RecorderOptions } from './recorder.ts';
export type { RecordedFrames, RecordedMark, RecordedScript, Recording } from './recording.ts';
export type { RecordingTrace, RecordingTraceEvent } from './trace.ts';
