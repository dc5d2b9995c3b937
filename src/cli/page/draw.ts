// Runs in the page, and draws each plot into the figure that carries it.

import uPlot from 'uplot';
import { formatSpan } from '../../probe/rounding.ts';
import type { BarPlot, CurvePlot, Plot } from './figure.ts';

type Drawing = readonly [options: Omit<uPlot.Options, 'width'>, data: uPlot.AlignedData];

/** They stay apart for colour-blind readers too. */
const COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7'] as const;
const AXIS: uPlot.Axis = { stroke: '#566070', grid: { stroke: '#e3e6eb', width: 1 } };

/** The legend has no value away from the cursor, nor a log scale for its lesser lines. */
function readout(
  format: (value: number) => string,
): (chart: uPlot, value: number | null) => string {
  return (_, value) => (value === null ? '' : format(value));
}

function axis(format: (value: number) => string, settings: uPlot.Axis): uPlot.Axis {
  const label = readout(format);
  return { ...AXIS, ...settings, values: (chart, splits) => splits.map((at) => label(chart, at)) };
}

function curves({ kind, xUnit, x, traces }: CurvePlot): Drawing {
  const formatX = xUnit === 'ns' ? formatSpan : (share: number): string => `${share}%`;
  const several = traces.length > 1;
  const options: Drawing[0] = {
    height: several ? 420 : 190,
    legend: { show: several },
    cursor: { show: several },
    scales: { x: { time: false }, y: { distr: kind === 'logarithmic' ? 3 : 1 } },
    axes: [axis(formatX, { space: 65, size: 35 }), axis(formatSpan, { size: 70 })],
    series: [
      { label: 'share', value: readout(formatX) },
      ...traces.map(({ label }, index) => ({
        label,
        stroke: COLOURS[index % COLOURS.length] as string,
        width: several ? 2 : 1.5,
        points: { show: false },
        value: readout(formatSpan),
        ...(kind === 'stairs' && { paths: uPlot.paths.stepped?.({ align: 1 }) }),
      })),
    ] as uPlot.Series[],
  };
  return [options, [[...x], ...traces.map(({ y }) => [...y])]];
}

function bars({ labels, valuesNs }: BarPlot): Drawing {
  const places = labels.map((_, index) => index);
  const options: Drawing[0] = {
    height: 50 + 26 * labels.length,
    legend: { show: false },
    cursor: { show: false },
    padding: [0, 30, 0, 0],
    scales: {
      x: { time: false, ori: 1, dir: -1, range: [-0.5, labels.length - 0.5] },
      y: { ori: 0, range: [0, Math.max(...valuesNs) * 1.05] },
    },
    axes: [
      axis((place) => labels[place] ?? '', {
        side: 3,
        size: 140,
        space: 1,
        splits: places,
        grid: { show: false },
      }),
      axis(formatSpan, { side: 2, space: 70 }),
    ],
    series: [
      {},
      { fill: COLOURS[0], points: { show: false }, paths: uPlot.paths.bars?.({ size: [0.7] }) },
    ] as uPlot.Series[],
  };
  return [options, [places, [...valuesNs]]];
}

for (const figure of document.querySelectorAll('figure')) {
  const plot: Plot = JSON.parse(figure.dataset.plot as string);
  const [options, data] = plot.kind === 'bars' ? bars(plot) : curves(plot);
  const chart = new uPlot({ ...options, width: figure.clientWidth }, data, figure);
  addEventListener('resize', () => {
    chart.setSize({ width: figure.clientWidth, height: options.height });
  });
}
