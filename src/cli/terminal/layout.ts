import { type Cell, describeMachine, type Note, type Summary, type Tone } from '../summary.ts';

const WIDTH = 100;
const GAP = '  ';
const STYLE_CODES: Readonly<Record<Tone | 'heading', number>> = {
  heading: 1,
  good: 32,
  warning: 33,
  bad: 31,
};

export function formatSummary(summary: Summary, colour: boolean): string {
  const { title, machine, columns, rows, notes } = summary;
  const paint = (text: string, style?: Tone | 'heading'): string =>
    colour && style ? `\x1b[${STYLE_CODES[style]}m${text}\x1b[0m` : text;
  const headings = columns.map(({ heading }) => ({ text: heading }));
  const widths = columns.map((_, index) =>
    Math.max(...[headings, ...rows].map((row) => row[index]?.text.length ?? 0)),
  );
  const line = (row: readonly Cell[]): string =>
    row
      .map(({ text, tone }, index) => {
        const padding = ' '.repeat((widths[index] as number) - text.length);
        const painted = paint(text, tone);
        return columns[index]?.align === 'right' ? padding + painted : painted + padding;
      })
      .join(GAP)
      .trimEnd();
  const labelWidth = widestLabel(notes.flat());
  return [
    [paint(title, 'heading'), ...wrap(describeMachine(machine), WIDTH)].join('\n'),
    [paint(line(headings), 'heading'), ...rows.map(line)].join('\n'),
    ...notes.filter((group) => group.length > 0).map((group) => formatList(group, labelWidth)),
  ].join('\n\n');
}

/** Labels on the left, and beside each its text, wrapped. */
export function formatList(
  notes: readonly Note[],
  labelWidth: number = widestLabel(notes),
): string {
  const indent = labelWidth + GAP.length;
  const lines = ([label, text]: Note): string[] =>
    wrap(text, WIDTH - indent).map((line, index) => (index ? '' : label).padEnd(indent) + line);
  return notes.flatMap(lines).join('\n');
}

function widestLabel(notes: readonly Note[]): number {
  return Math.max(...notes.map(([label]) => label.length));
}

/** A word that is too long, such as a path, stays whole. */
function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S(.{0,${width - 1}}(?<! )(?= |$)|\\S*)`, 'g')) ?? [''];
}
