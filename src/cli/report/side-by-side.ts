import { formatSpan } from '../../probe/rounding.ts';
import type { Figure } from '../page/figure.ts';
import type { Presentation } from '../reporting.ts';
import {
  columnsOfFigures,
  columnsOfText,
  formatMs,
  type Measure,
  plainCells,
  type Summary,
  type Table,
} from '../summary.ts';
import type { Saved } from './formats.ts';

/** One saved file, ready to be shown alone or beside another. */
export interface Opened extends Presentation {
  readonly path: string;
  readonly kind: Saved['kind'];
  readonly measures: readonly Measure[];
}

interface Difference {
  readonly name: string;
  readonly unit: NonNullable<Measure['unit']> | null;
  readonly a: Measure['value'];
  readonly b: Measure['value'];
  /** `b − a`; null unless both are numbers. */
  readonly change: number | null;
}

/** Short names for the two files, whose own may be long, or the same. */
export const LABELS = ['A', 'B'] as const;

export function sideBySide(a: Opened, b: Opened, plot: () => Figure[]): Presentation {
  const differences = differencesOf(a.measures, b.measures);
  // A read costs nanoseconds, which nobody can make out as milliseconds.
  const formatTime =
    a.kind === 'compare' ? (spanMs: number): string => formatSpan(spanMs * 1e6) : formatMs;
  const format = (value: Measure['value'], unit: Difference['unit']): string => {
    if (typeof value !== 'number') return value ?? '-';
    if (unit === 'ms') return formatTime(value);
    if (unit === '%') return `${value.toFixed(1)}%`;
    return unit === null ? String(value) : `${value.toFixed(2)} ${unit}`;
  };
  const formatChange = ({ change, unit }: Difference): string =>
    change === null ? '' : (change > 0 ? '+' : '') + format(change, unit);
  const describe = (difference: Difference): string => {
    const { name, a, b, unit } = difference;
    if (a === b) return `${name} unchanged`;
    return `${name} ${formatChange(difference) || `${format(a, unit)} → ${format(b, unit)}`}`;
  };
  const leading = differences.filter(({ name }) =>
    a.measures.some((measure) => measure.leads && measure.name === name),
  );
  const table: Table = {
    columns: [...columnsOfText(['']), ...columnsOfFigures([...LABELS, 'B − A'])],
    rows: differences.map((row) =>
      plainCells([row.name, format(row.a, row.unit), format(row.b, row.unit), formatChange(row)]),
    ),
  };
  const [onA, onB] = [a, b].map(({ summary }) => summary.origins.join());
  const summary: Summary = {
    title: 'From A to B',
    origins: onA === onB ? a.summary.origins : [`A: ${onA}`, `B: ${onB}`],
    answer: [
      leading.map(describe).join(', '),
      ...[a, b].map(
        ({ path, summary: { title, answer } }, at) =>
          `${LABELS[at]} is ${path}. ${title}: ${answer[0]}.`,
      ),
    ],
    tables: [table],
    notes: [],
  };
  return { json: { version: 1, kind: a.kind, a: a.json, b: b.json, differences }, summary, plot };
}

/** Each of A's plots, followed by B's of the same figure. */
export function pairFigures(a: Opened, b: Opened): Figure[] {
  const ofB = b.plot();
  return a.plot().map((figure, at) => {
    const sides = [figure, ofB[at] as Figure].map(({ plots }, side) =>
      plots.map((plot, place) => ({
        place,
        plot: { ...plot, title: [LABELS[side], plot.title].filter(Boolean).join(' · ') },
      })),
    );
    return {
      ...figure,
      plots: sides
        .flat()
        .sort((x, y) => x.place - y.place)
        .map(({ plot }) => plot),
    };
  });
}

/** A figure that only one file has gets a row too. */
function differencesOf(ofA: readonly Measure[], ofB: readonly Measure[]): Difference[] {
  const units = new Map([...ofA, ...ofB].map(({ name, unit }) => [name, unit ?? null]));
  return Array.from(units, ([name, unit]) => {
    const valueIn = (measures: readonly Measure[]): Measure['value'] =>
      measures.find((measure) => measure.name === name)?.value ?? null;
    const [a, b] = [valueIn(ofA), valueIn(ofB)];
    const comparable = typeof a === 'number' && typeof b === 'number';
    // Rounded, since a float's last digits would show as a change.
    return { name, unit, a, b, change: comparable ? Number((b - a).toFixed(9)) + 0 : null };
  });
}
