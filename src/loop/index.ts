export type { TimeEffect } from './effects.ts';
export type { Follow } from './follow.ts';
export type { Frame, FrameEnd, Seek, Step } from './frame.ts';
export { GameLoop } from './game-loop.ts';
export { InputQueue, type InputQueueOptions, type TimedInput } from './input-queue.ts';
export type { FrameOptions, GameLoopOptions, Smoothing } from './options.ts';
export type { FrameScreen } from './screen.ts';
export type { LoopSnapshot } from './snapshot.ts';
export { rescaleFactor, type Substeps, substeps } from './step-maths.ts';
