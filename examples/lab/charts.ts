import { Surface } from './surface.ts';

export interface FrameRecord {
  readonly startMs: number;
  readonly endMs: number;
  readonly steps: number;
  /** The unscaled delta: clamped, smoothed or captured. */
  readonly deltaMs: number;
}

const GRAPH_FRAMES = 180;
const TIMELINE_MS = 1000;
/** A second of frames on the fastest screen. */
const KEPT_FRAMES = 600;
const GRAPH_SCALES_MS = [25, 50, 125, 250, 500, 1250];
const AXIS_WIDTH = 54;

const timeline = new Surface('timeline');
const graph = new Surface('graph');
const records: FrameRecord[] = [];

export function recordFrame(record: FrameRecord): void {
  if (records.push(record) > KEPT_FRAMES) records.shift();
}

export function clearCharts(): void {
  records.length = 0;
}

export function drawCharts(): void {
  drawTimeline();
  drawGraph();
}

function drawTimeline(): void {
  const { width, height } = timeline;
  const fromMs = (records.at(-1)?.endMs ?? 0) - TIMELINE_MS;
  const shown = records.filter(({ startMs }) => startMs >= fromMs);
  const pixelsPerMs = (width - AXIS_WIDTH - 3) / TIMELINE_MS;
  const stepsTop = height / 3;
  const stepHeight = (height - stepsTop) / Math.max(4, ...shown.map(({ steps }) => steps));
  timeline.clear();
  timeline.label('frames', 0, Math.max(stepsTop / 2 + 1, 10));
  timeline.label('steps', 0, stepsTop + 12);
  for (const { startMs, endMs, steps } of shown) {
    const x = AXIS_WIDTH + (startMs - fromMs) * pixelsPerMs;
    const workWidth = Math.max((endMs - startMs) * pixelsPerMs - 1, width > 300 ? 3 : 1);
    timeline.box('frame', x, 0, workWidth, stepsTop - 6);
    for (let step = 0; step < steps; step++) {
      timeline.box('step', x, stepsTop + step * stepHeight, workWidth, stepHeight * 0.8);
    }
  }
}

function drawGraph(): void {
  const { width, height } = graph;
  const shown = records.slice(-GRAPH_FRAMES - 1);
  const frames = shown.slice(1).map(({ startMs, deltaMs }, previous) => ({
    realMs: startMs - (shown[previous] as FrameRecord).startMs,
    deltaMs,
  }));
  const longestMs = Math.max(...frames.flatMap(({ realMs, deltaMs }) => [realMs, deltaMs]));
  const topMs = GRAPH_SCALES_MS.find((scaleMs) => scaleMs >= longestMs) ?? Math.ceil(longestMs);
  const barWidth = (width - AXIS_WIDTH) / GRAPH_FRAMES;
  graph.clear();
  graph.label(`${topMs} ms`, 0, 10);
  graph.label('0', 0, height - 1);
  graph.box('line', AXIS_WIDTH, 0, width, 1);
  for (const [index, { realMs, deltaMs }] of frames.entries()) {
    const x = width - (frames.length - index) * barWidth;
    graph.box('frame', x, height, barWidth * 0.7, (-realMs / topMs) * height);
    graph.box('delta', x, height * (1 - deltaMs / topMs) - 1, barWidth, 2);
  }
}
