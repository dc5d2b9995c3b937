import { type Cell, describeMachine, type Note, type Summary } from '../summary.ts';
import type { Figure, Plot } from './figure.ts';

/** What the build makes of draw.ts and page.css, with the plotting library. */
export interface PageAssets {
  readonly script: string;
  readonly style: string;
}

/** One page that loads nothing else. */
export function renderPage(
  summary: Summary,
  figures: readonly Figure[],
  assets: PageAssets,
): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${asText(summary.title)} · tickwright</title>
<style>${assets.style}</style>
<h1>${asText(summary.title)}</h1>
<p>${asText(describeMachine(summary.machine))}</p>
${renderTable(summary)}
${summary.notes.map(renderNotes).join('')}
${figures.map(renderFigure).join('\n')}
<script>${assets.script}</script>
</html>
`;
}

function renderTable({ columns, rows }: Summary): string {
  const renderRow = (tag: string, cells: readonly Cell[]): string => {
    const renderCell = ({ text, tone }: Cell, index: number): string =>
      `<${tag} class="${columns[index]?.align} ${tone ?? ''}">${asText(text)}</${tag}>`;
    return `<tr>${cells.map(renderCell).join('')}</tr>\n`;
  };
  const headings = columns.map(({ heading }) => ({ text: heading }));
  const body = rows.map((row) => renderRow('td', row)).join('');
  return `<div class="table"><table>\n${renderRow('th', headings)}${body}</table></div>`;
}

function renderNotes(notes: readonly Note[]): string {
  const items = notes.map(([label, text]) => `<dt>${asText(label)}</dt><dd>${asText(text)}</dd>`);
  return items.length === 0 ? '' : `<dl>${items.join('')}</dl>\n`;
}

function renderFigure({ heading, caption, plots }: Figure): string {
  const renderPlot = (plot: Plot): string =>
    `<figure data-plot='${asText(JSON.stringify(plot))}'><figcaption>${asText(plot.title)}</figcaption></figure>`;
  return `<h2>${asText(heading)}</h2>
<p>${asText(caption)}</p>
<div class="plots">${plots.map(renderPlot).join('\n')}</div>`;
}

/** Safe between tags and inside either kind of quotes. */
function asText(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
