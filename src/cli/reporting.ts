import { reasonOf } from '../check/describe.ts';
import { FailureWithOutput, toJson } from './command.ts';
import { type Flag, type GivenFlags, UsageError } from './flags.ts';
import type { Figure } from './page/figure.ts';
import { checkPagePath, writePage } from './page/file.ts';
import type { Summary } from './summary.ts';
import { formatSummary } from './terminal/layout.ts';
import { takesColour } from './terminal/tty.ts';

export const HTML_FLAG: Flag = {
  name: 'html',
  value: 'FILE',
  help: 'a file to write a self-contained page with plots to',
};

/** A report in each of its forms. */
export interface Presentation {
  readonly json: object;
  readonly summary: Summary;
  /** Called only for a page. */
  readonly plot: () => Figure[];
}

/** Writes the page, if one was asked for, and returns what to print. */
export async function present(
  given: GivenFlags,
  make: () => Promise<Presentation>,
): Promise<string> {
  const pagePath = given.get('html')?.at(-1);
  try {
    if (pagePath !== undefined) checkPagePath(pagePath);
  } catch (error) {
    throw new UsageError(`--html must be a file that can be written (${reasonOf(error)})`);
  }
  const { json, summary, plot } = await make();
  const output = given.has('json')
    ? toJson(json)
    : formatSummary(summary, takesColour(process.stdout, process.env));
  if (pagePath === undefined) return output;
  try {
    writePage(pagePath, summary, plot());
  } catch (error) {
    throw new FailureWithOutput(`the --html file was not written (${reasonOf(error)})`, output);
  }
  return output;
}
