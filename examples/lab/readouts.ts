import { diagnostics, type GameTime } from 'tickwright';
import { byId, element } from './dom.ts';
import type { Run } from './run.ts';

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

export function showReadouts({ loop, profiler, hudTime, keyLatencyMs }: Run): void {
  const { native, source, reason } = diagnostics();
  // Both rates are of the last full second.
  const rate = (hertz: number): string => (loop.stats.fps === 0 ? 'measuring' : hertz.toFixed(1));
  show('FPS', rate(loop.stats.fps));
  show(
    '1% low',
    `${loop.stats.summary().slowest1PercentAverageFps.toFixed(1)} FPS`,
    'The slowest 1% of the frames, together',
  );
  const unmeasured = loop.screen === null ? 'not used' : 'measuring';
  show(
    'Screen',
    loop.refreshRate === null ? unmeasured : `${loop.refreshRate.toFixed(2)} Hz`,
    'As measured from the frames, so too low while every frame is slow',
  );
  show('Steps a second', rate(loop.fixedFps));
  show('Steps taken', String(loop.stepIndex));
  show('Steps dropped', String(loop.droppedSteps));
  show(
    'Key to frame',
    keyLatencyMs === undefined ? 'press a key' : `${keyLatencyMs.toFixed(1)} ms`,
  );
  show(native ? 'Clock, native' : 'Clock, fallback', source, reason);
  showTime('Real time', loop.realTime);
  showTime('Unscaled time', loop.unscaledTime);
  showTime('Game time', loop.gameTime);
  showTime('Fixed time', loop.fixedTime);
  showTime('Dropped time', loop.droppedTime);
  showTime('HUD time', hudTime);
  const sections = profiler.report();
  for (const name of ['Physics', 'Drawing']) {
    const meanMs = sections.find((section) => section.name === name)?.meanMs ?? 0;
    show(`${name} time`, `${meanMs.toFixed(2)} ms`, 'In a frame: the mean of the last 60');
  }
}
