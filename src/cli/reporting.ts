import { accessSync, constants, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { reasonOf } from '../check/describe.ts';
import { toJson } from './command.ts';
import { type Flag, type GivenFlags, UsageError } from './flags.ts';
import type { Figure } from './page/figure.ts';
import { renderPage } from './page/render.ts';
import type { Summary } from './summary.ts';
import { takesColour } from './terminal/abilities.ts';
import { formatSummary } from './terminal/layout.ts';
import { withProgress } from './terminal/progress.ts';

export const HTML_FLAG: Flag = {
  name: 'html',
  value: 'FILE',
  help: 'a file to write a self-contained page with plots to',
};

export interface Study<Report> {
  readonly measure: (onProgress: (fraction: number) => void) => Promise<Report>;
  readonly summarize: (report: Report) => Summary;
  readonly plot: (report: Report) => Figure[];
}

/** Writes the page, if one was asked for, and returns what to print. */
export async function measureAndReport<Report extends object>(
  given: GivenFlags,
  { measure, summarize, plot }: Study<Report>,
): Promise<string> {
  const pagePath = given.get('html')?.at(-1);
  if (pagePath !== undefined) checkWritable(pagePath);
  const report = await withProgress(measure);
  const summary = summarize(report);
  if (pagePath !== undefined) {
    const built = (name: string): string => readFileSync(`${__dirname}/${name}`, 'utf8');
    const assets = { script: built('plots.iife.js'), style: built('plots.css') };
    writeFileSync(pagePath, renderPage(summary, plot(report), assets));
  }
  if (given.has('json')) return toJson(report);
  return formatSummary(summary, takesColour(process.stdout, process.env));
}

/** Touches nothing, so that an interrupted run leaves neither an empty file nor a lost one. */
function checkWritable(path: string): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /[\\/]$/.test(path)) throw new Error(`${path} names a folder`);
    if (!existing && !statSync(dirname(path)).isDirectory()) {
      throw new Error(`${dirname(path)} is not a folder`);
    }
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw new UsageError(`--html must be a file that can be written (${reasonOf(error)})`);
  }
}
