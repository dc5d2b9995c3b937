import type { ProbeReport, Series } from '../../probe/report.ts';
import type { CurvePlot, Figure } from '../page/figure.ts';

export function plotSources({ sources, reference }: ProbeReport): Figure[] {
  const byCost = [...sources].sort((a, b) => a.readCostNs - b.readCostNs);
  return [
    {
      heading: 'Read cost',
      caption: 'One read, in the quickest batch. Shorter is better.',
      plots: [
        {
          kind: 'bars',
          title: '',
          labels: byCost.map(({ name }) => name),
          valuesNs: byCost.map(({ readCostNs }) => readCostNs),
        },
      ],
    },
    {
      heading: 'Staircases',
      caption: `How far each source had moved, against ${reference}, over a few steps. Where its step is finer than a read, each stair is one read; a taller stair is a spell in which the thread did not run.`,
      plots: sources.map(({ name, staircase }) => curve('stairs', name, staircase)),
    },
    {
      heading: 'Drift over time',
      caption: `How far each source had got ahead of ${reference}. A slope is drift; a ragged band is the source's step, or the time that a read takes.`,
      plots: sources.map(({ name, offsets }) => curve('lines', name, offsets)),
    },
  ];
}

function curve(kind: CurvePlot['kind'], title: string, { atNs, valueNs }: Series): CurvePlot {
  return { kind, title, xUnit: 'ns', x: atNs, traces: [{ label: title, y: valueNs }] };
}
