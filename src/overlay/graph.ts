import type { FrameTable, RecordedMark } from '../record/recording.ts';
import { findHitches } from '../stats/hitches.ts';
import { quantile } from '../stats/sample.ts';

/** One for each CSS pixel of its width. */
export const GRAPH_FRAMES = 272;
export const GRAPH_HEIGHT = 60;

/** They differ in lightness too, for those who see few hues. */
export const COLOURS = {
  frame: '#3d5a80',
  work: '#6fd3ff',
  hitch: '#ff8a5c',
  mark: '#e3c5ff',
  text: '#f2f5f9',
  dim: '#b4bfcd',
  ground: '#10141b',
} as const;

const PERIOD_AT_60_NS = 1e9 / 60;
/** The height has room for this many usual frames. Longer ones are cut off. */
const PERIODS = 3;

/** A bar for each frame with its work inside it, newest on the right. */
export function drawGraph(
  canvas: HTMLCanvasElement,
  frames: FrameTable,
  marks: readonly RecordedMark[],
  density: number,
): void {
  const [width, height] = [GRAPH_FRAMES, GRAPH_HEIGHT].map((size) =>
    Math.round(size * density),
  ) as [number, number];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext('2d');
  if (pen === null) return;
  pen.clearRect(0, 0, width, height);

  const { frameNs, workNs, atNs, hidden } = frames;
  const periodNs = periodNear(quantile(frameNs.slice().sort(), 500));
  // Whole device pixels, which keeps edges sharp at any density.
  const xOf = (row: number): number => Math.round(width - (frameNs.length - row) * density);
  const yOf = (spanNs: number): number =>
    Math.round(height * Math.max(1 - spanNs / (PERIODS * periodNs), 0));
  const fillUnder = (spansNs: Float64Array, colour: string): void => {
    pen.beginPath();
    pen.moveTo(xOf(0), height);
    spansNs.forEach((spanNs, row) => {
      const y = yOf(hidden[row] ? 0 : spanNs);
      pen.lineTo(xOf(row), y);
      pen.lineTo(xOf(row + 1), y);
    });
    pen.lineTo(width, height);
    pen.fillStyle = colour;
    pen.fill();
  };
  const line = Math.max(Math.round(density), 1);
  const fillBar = (row: number, spanNs: number, colour: string): void => {
    pen.fillStyle = colour;
    pen.fillRect(xOf(row) - line, yOf(spanNs), 3 * line, height);
  };

  fillUnder(frameNs, COLOURS.frame);
  fillUnder(workNs, COLOURS.work);
  for (const row of findHitches(frameNs)) {
    if (hidden[row]) continue;
    const [lengthNs, busyNs] = [frameNs[row] as number, workNs[row] as number];
    fillBar(row, lengthNs, COLOURS.hitch);
    // A bar that is cut off keeps the share of its work, and the tip that marks it as a hitch.
    const shownNs = Math.min(lengthNs, PERIODS * periodNs);
    fillBar(row, shownNs * Math.min(busyNs / lengthNs, 0.8), COLOURS.work);
  }

  pen.fillStyle = COLOURS.mark;
  for (const mark of marks) {
    const row = atNs.findIndex((startNs) => startNs > mark.atNs);
    if (row > 0) pen.fillRect(xOf(row), 0, line, height);
  }

  pen.font = `${10 * density}px system-ui, sans-serif`;
  pen.strokeStyle = COLOURS.ground;
  pen.lineWidth = 3 * density;
  pen.lineJoin = 'round';
  for (let periods = 1; periods < PERIODS; periods++) {
    const y = yOf(periods * periodNs);
    pen.fillStyle = '#fff3';
    pen.fillRect(0, y, width, line);
    const label = [
      `${((periods * periodNs) / 1e6).toFixed(1)} ms`,
      2 * line,
      y - 3 * line,
    ] as const;
    pen.fillStyle = COLOURS.dim;
    pen.strokeText(...label);
    pen.fillText(...label);
  }
}

/** The nearest of …, 120, 60, 30, … FPS, so that the scale stands still while the rate wavers. */
function periodNear(usualNs: number): number {
  return PERIOD_AT_60_NS * 2 ** Math.round(Math.log2(usualNs / PERIOD_AT_60_NS || 1));
}
