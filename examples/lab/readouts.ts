import { diagnostics, type GameLoop, type GameTime, type Profiler } from 'tickwright';
import { byId, element } from './dom.ts';

export interface Measurements {
  readonly loop: GameLoop;
  readonly profiler: Profiler;
  readonly steps: number;
  readonly hudTime: GameTime;
  readonly keyLatencyMs: number | undefined;
}

const cells = new Map<string, HTMLElement>();

function show(label: string, text: string, detail: string = ''): void {
  let cell = cells.get(label);
  if (cell === undefined) {
    cell = element('dd', {});
    cells.set(label, cell);
    byId('readouts').append(element('div', {}, element('dt', {}, label), cell));
  }
  cell.textContent = text;
  cell.title = detail;
}

function showTime(label: string, time: GameTime): void {
  show(label, `${time.toSeconds().toFixed(3)} s`);
}

export function showReadouts({ loop, profiler, steps, hudTime, keyLatencyMs }: Measurements): void {
  const { native, source, reason } = diagnostics();
  show('FPS', loop.stats.fps.toFixed(1));
  show(
    '1% low',
    `${loop.stats.summary().slowest1PercentAverageFps.toFixed(1)} FPS`,
    'The slowest 1% of the frames, together',
  );
  show('Screen', loop.refreshRate === null ? 'measuring' : `${loop.refreshRate.toFixed(2)} Hz`);
  show('Steps per second', loop.fixedFps.toFixed(1));
  show('Steps taken', String(steps));
  show('Steps dropped', String(loop.droppedSteps));
  show(
    'Key to frame end',
    keyLatencyMs === undefined ? 'press a key' : `${keyLatencyMs.toFixed(1)} ms`,
  );
  show(native ? 'Clock, native' : 'Clock, fallback', source, reason);
  showTime('Real time', loop.realTime);
  showTime('Unscaled time', loop.unscaledTime);
  showTime('Game time', loop.gameTime);
  showTime('Fixed time', loop.fixedTime);
  showTime('Dropped time', loop.droppedTime);
  showTime('HUD time', hudTime);
  for (const { name, meanMs } of profiler.report())
    show(`${name} per frame`, `${meanMs.toFixed(2)} ms`);
}
