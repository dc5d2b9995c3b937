// A plot of the last half minute.

import UPlot from 'uplot';
import { colour } from './arena.ts';

export const SAMPLES_PER_SECOND = 4;
const PLOTTED_SECONDS = 30;
const PLOT_HEIGHT = 132;

/** Returns the way to add a value. `range` gives the axis for the largest size that is in view. */
export function createPlot(
  parent: HTMLElement,
  stroke: string,
  range: (largest: number) => [number, number],
): (value: number | null) => void {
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
  return (value: number | null): void => {
    values.shift();
    values.push(value);
    plot.setData([times, values]);
  };
}
