import type { Machine } from '../../host/host.ts';
import { formatSpan } from '../../probe/rounding.ts';
import type { Figure } from '../page/figure.ts';
import { columnsOfFigures, type Summary } from '../summary.ts';
import type { PacingResult } from './measure.ts';

export interface PacingReport {
  readonly version: 1;
  readonly machine: Machine;
  readonly hz: number;
  readonly waker: string | null;
  readonly methods: readonly PacingResult[];
}

export function summarizePacing({ machine, hz, waker, methods }: PacingReport): Summary {
  return {
    title: `Pacing at ${hz} Hz`,
    machine,
    columns: [
      { heading: 'method', align: 'left' },
      ...columnsOfFigures(['rate held', 'late: median', 'p90', 'p99', 'worst', 'CPU', 'calls']),
    ],
    rows: methods.map((result) => {
      const { medianLateNs, p90LateNs, p99LateNs, worstLateNs } = result;
      return [
        result.name,
        `${result.heldHz.toFixed(2)} Hz`,
        ...[medianLateNs, p90LateNs, p99LateNs, worstLateNs].map(formatSpan),
        `${result.cpuPercent.toFixed(1)}%`,
        String(result.calls),
      ].map((text) => ({ text }));
    }),
    notes: [
      [
        ['method', `setInterval, and every() at each precision, woken by ${waker}`],
        [
          'late',
          'how long after its beat a call came. setInterval keeps no beats: for it, how far from one period after the call before, either way',
        ],
        ['CPU', 'of one core, for the whole process'],
      ],
    ],
  };
}

export function plotPacing({ methods }: PacingReport): Figure[] {
  const traces = methods.map(({ name, latePercentilesNs }) => ({
    label: name,
    // A log scale has no zero.
    y: latePercentilesNs.map((lateNs) => Math.max(lateNs, 1)),
  }));
  const x = traces[0]?.y.map((_, percent) => percent) ?? [];
  return [
    {
      heading: 'Distribution of lateness',
      caption: 'The share of calls (across) that were no later than a time (up). Lower is better.',
      plots: [{ kind: 'logarithmic', title: '', xUnit: '%', x, traces }],
    },
  ];
}
