import { toJson } from './command.ts';
import type { GivenFlags } from './flags.ts';
import type { Summary } from './summary.ts';
import { takesColour } from './terminal/abilities.ts';
import { formatSummary } from './terminal/layout.ts';
import { withProgress } from './terminal/progress.ts';

export interface Study<Report> {
  readonly measure: (onProgress: (fraction: number) => void) => Promise<Report>;
  readonly summarize: (report: Report) => Summary;
}

/** Returns what to print. */
export async function measureAndReport<Report extends object>(
  given: GivenFlags,
  { measure, summarize }: Study<Report>,
): Promise<string> {
  const report = await withProgress(measure);
  if (given.has('json')) return toJson(report);
  return formatSummary(summarize(report), takesColour(process.stdout, process.env));
}
