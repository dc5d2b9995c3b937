import { reasonOf } from '../../check/describe.ts';
import type { SourceName } from '../../host/reader.ts';
import { compareSources, DEFAULT_COMPARE_NS } from '../../probe/compare-sources.ts';
import { checkSource, LONGEST_DURATION_NS, SHORTEST_DURATION_NS } from '../../probe/probe.ts';
import { listSources } from '../../sources/source-info.ts';
import { seconds } from '../../time/game-time.ts';
import { type Command, JSON_FLAG } from '../command.ts';
import { durationFlag, type GivenFlags, numberOf, UsageError } from '../flags.ts';
import { HTML_FLAG, present } from '../reporting.ts';
import { withProgress } from '../terminal/tty.ts';
import { plotSources } from './plots.ts';
import { summarizeSources } from './summary.ts';

const DURATION = durationFlag({
  least: SHORTEST_DURATION_NS / 1e9,
  most: LONGEST_DURATION_NS / 1e9,
  usual: DEFAULT_COMPARE_NS / 1e9,
});

export const compareCommand: Command = {
  name: 'compare',
  summary: "Probe this machine's clock sources, and recommend one.",
  flags: [
    { name: 'source', value: 'NAME', help: 'a source to probe; may be repeated (default all)' },
    DURATION,
    JSON_FLAG,
    HTML_FLAG,
  ],
  run(given: GivenFlags): Promise<string> {
    const duration = seconds(numberOf(given, DURATION));
    const sources = given.get('source')?.map(sourceNamed);
    return present(given, async () => {
      const report = await withProgress((onProgress) =>
        compareSources({ sources, duration, onProgress }),
      );
      return { json: report, summary: summarizeSources(report), plot: () => plotSources(report) };
    });
  },
};

function sourceNamed(name: string): SourceName {
  try {
    return checkSource(name, '--source', listSources());
  } catch (error) {
    throw new UsageError(reasonOf(error));
  }
}
