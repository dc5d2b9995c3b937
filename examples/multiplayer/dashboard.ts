// The sliders that spoil the connection, and the readouts and plots that show the effect.

import { every, hz, ms, type RemoteClock, sleep, type Ticker } from 'tickwright';
import UPlot from 'uplot';
import { colour } from './arena.ts';
import type { Snapshot } from './game.ts';

const SAMPLES_PER_SECOND = 4;
const PLOTTED_SECONDS = 30;
const PLOT_HEIGHT = 132;

const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const setting = (id: string): number => (element(id) as HTMLInputElement).valueAsNumber;

for (const slider of document.querySelectorAll('input')) {
  const show = (): void => element(`${slider.id}-value`).replaceChildren(slider.value);
  slider.oninput = show;
  show();
}

/** Delays or drops a message as UDP might, so messages also overtake each other. */
export function throughBadLine(deliver: () => void): void {
  if (Math.random() * 100 < setting('loss')) return;
  const delayMs = setting('delay') - setting('jitter') * Math.log(1 - Math.random());
  void sleep(ms(delayMs), { precision: 'eco' }).then(deliver);
}

export function showStatus(state: string): void {
  element('state').textContent = state;
  element('state').dataset.state = state;
}

/** Returns the way to add a value. `range` gives the axis for the largest size that is in view. */
function createPlot(
  id: string,
  stroke: string,
  range: (largest: number) => [number, number],
): (value: number) => void {
  const parent = element(id);
  const times = Array.from(
    { length: PLOTTED_SECONDS * SAMPLES_PER_SECOND + 1 },
    (_, index) => index / SAMPLES_PER_SECOND - PLOTTED_SECONDS,
  );
  const values: (number | null)[] = times.map(() => null);
  const axis: UPlot.Axis = {
    stroke: (): string => colour('quiet'),
    grid: { stroke: (): string => colour('line'), width: 1 },
    ticks: { show: false },
    font: '11px system-ui, sans-serif',
  };
  const ago = (_: UPlot, ticks: number[]): string[] =>
    ticks.map((at) => (at < 0 ? `${at} s` : 'now'));
  const span = (): [number, number] =>
    range(Math.max(...values.map((value) => Math.abs(value ?? 0))));
  const plot = new UPlot(
    {
      width: parent.clientWidth,
      height: PLOT_HEIGHT,
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false }, y: { range: span } },
      axes: [
        { ...axis, size: 24, values: ago },
        { ...axis, size: 38, space: 22 },
      ],
      series: [{}, { stroke: (): string => colour(stroke), width: 2, points: { show: false } }],
    },
    [times, values],
    parent,
  );
  new ResizeObserver(() =>
    plot.setSize({ width: parent.clientWidth, height: PLOT_HEIGHT }),
  ).observe(parent);
  return (value: number): void => {
    values.shift();
    values.push(value);
    plot.setData([times, values]);
  };
}

export function startDashboard(
  server: RemoteClock,
  reference: RemoteClock,
  newest: () => Snapshot | undefined,
): Ticker {
  const plotError = createPlot('error-plot', 'own', (largest) => [
    -1.2 * largest - 1,
    1.2 * largest + 1,
  ]);
  const plotLate = createPlot('late-plot', 'late', (largest) => [
    0,
    Math.min(1.2 * largest + 5, 100),
  ]);
  const lastSecond: { inputs: number; late: number }[] = [];
  const percent = (part: number, whole: number): number => (100 * part) / Math.max(whole, 1);
  const show = (id: string, value: number | null, unit: string, digits: number = 0): void =>
    element(id).replaceChildren(`${value?.toFixed(digits)} ${unit}`);

  return every(hz(SAMPLES_PER_SECOND), () => {
    const status = server.status();
    const errorMs = (status.offsetMs ?? 0) - (reference.status().offsetMs ?? 0);
    const { inputs, late } = newest() ?? { inputs: 0, late: 0 };
    lastSecond.push({ inputs, late });
    const before = lastSecond.length > SAMPLES_PER_SECOND ? lastSecond.shift() : undefined;
    plotError(errorMs);
    plotLate(percent(late - (before?.late ?? 0), inputs - (before?.inputs ?? 0)));
    showStatus(status.state);
    show('error', errorMs, 'ms', 2);
    show('late', percent(late, inputs), `% of ${inputs}`, 1);
    show('rtt', status.rttMs, 'ms');
    show('lost', 100 * (status.lossShare ?? 0), '%');
    show('ahead', server.ahead.now().sub(server.now()).toMilliseconds(), 'ms');
    show('behind', server.now().sub(server.behind.now()).toMilliseconds(), 'ms');
  });
}
