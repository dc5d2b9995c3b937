import { clockOrDefault } from '../../clock/features.ts';
import { diagnostics, host } from '../../host/host.ts';
import { hz } from '../../time/rate.ts';
import { type Command, JSON_FLAG } from '../command.ts';
import { durationFlag, type GivenFlags, numberFlag, numberOf, UsageError } from '../flags.ts';
import { HTML_FLAG, measureAndReport } from '../reporting.ts';
import { LEAST_CALLS_IN_TURN, measurePacing } from './measure.ts';
import { pacingMethods } from './methods.ts';
import { type PacingReport, plotPacing, summarizePacing } from './report.ts';

const RATE = numberFlag({
  name: 'hz',
  value: 'N',
  help: 'calls a second',
  least: 1,
  most: 10_000,
  usual: 60,
});
const DURATION = durationFlag({ least: 0.1, most: 3600, usual: 8 });

export const pacingCommand: Command = {
  name: 'pacing',
  summary: 'Show how punctually each precision level ticks here, beside setInterval.',
  flags: [RATE, DURATION, JSON_FLAG, HTML_FLAG],
  run(given: GivenFlags): Promise<string> {
    const hertz = numberOf(given, RATE);
    const durationSeconds = numberOf(given, DURATION);
    const methods = pacingMethods(clockOrDefault(undefined), globalThis);
    const leastSeconds = Math.ceil((methods.length * LEAST_CALLS_IN_TURN * 100) / hertz) / 100;
    if (durationSeconds < leastSeconds) {
      throw new UsageError(
        `--duration must be at least ${leastSeconds} at ${hertz} Hz; got ${durationSeconds}`,
      );
    }
    const measure = async (onProgress: (fraction: number) => void): Promise<PacingReport> => {
      const plan = { rate: hz(hertz), durationNs: durationSeconds * 1e9, cpuNs, onProgress };
      const results = await measurePacing(methods, plan);
      const { waker } = diagnostics();
      return { version: 1, machine: host().machine(), hz: hertz, waker, methods: results };
    };
    return measureAndReport(given, { measure, summarize: summarizePacing, plot: plotPacing });
  },
};

function cpuNs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) * 1000;
}
