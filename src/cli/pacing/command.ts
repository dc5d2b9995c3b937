import { describe } from '../../check/describe.ts';
import { clockOrDefault } from '../../clock/features.ts';
import { diagnostics, host } from '../../host/host.ts';
import { PRIORITY_LEVELS, type PriorityLevel, requestPriority } from '../../platform/priority.ts';
import { hz } from '../../time/rate.ts';
import { type Command, JSON_FLAG } from '../command.ts';
import {
  durationFlag,
  type Flag,
  type GivenFlags,
  numberFlag,
  numberOf,
  UsageError,
} from '../flags.ts';
import { HTML_FLAG, present } from '../reporting.ts';
import { withProgress } from '../terminal/tty.ts';
import { withLoad } from './load.ts';
import { measurePacing } from './measure.ts';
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
const DURATION = durationFlag({ least: 0.1, most: 3600, usual: 10 });
const LOAD = numberFlag({
  name: 'load',
  value: 'N',
  help: 'busy processes to run meanwhile',
  least: 0,
  most: 256,
  usual: 0,
  whole: true,
});
const PRIORITY: Flag = {
  name: 'priority',
  value: 'LEVEL',
  help: `a priority to ask for: ${PRIORITY_LEVELS.join(', ')}`,
};
/** A run takes two periods for each method at least, and so can outlast this by a little. */
const LEAST_PERIODS = 8;

export const pacingCommand: Command = {
  name: 'pacing',
  summary: 'Show how punctually each precision level ticks here, beside plain timers.',
  flags: [RATE, DURATION, LOAD, PRIORITY, JSON_FLAG, HTML_FLAG],
  run(given: GivenFlags): Promise<string> {
    const hertz = numberOf(given, RATE);
    const durationSeconds = numberOf(given, DURATION);
    const load = numberOf(given, LOAD);
    const level = priorityOf(given);
    const methods = pacingMethods(clockOrDefault(undefined), globalThis);
    const leastSeconds = Math.ceil((LEAST_PERIODS * 100) / hertz) / 100;
    if (durationSeconds < leastSeconds) {
      throw new UsageError(
        `--duration must be at least ${leastSeconds} at ${hertz} Hz; got ${durationSeconds}`,
      );
    }
    const measure = async (onProgress: (fraction: number) => void): Promise<PacingReport> => {
      const plan = { rate: hz(hertz), durationNs: durationSeconds * 1e9, cpuNs, onProgress };
      // Asked for once the load is running, which therefore cannot inherit it on any system.
      const hold = level && requestPriority(level);
      const results = await measurePacing(methods, plan).finally(() => hold?.release());
      const priority = hold ? { level, granted: hold.granted, reason: hold.reason ?? null } : null;
      const { waker } = diagnostics();
      return {
        version: 1,
        machine: host().machine(),
        hz: hertz,
        waker,
        load,
        priority,
        methods: results,
      };
    };
    return present(given, async () => {
      const report = await withLoad(load, () => withProgress(measure));
      return { json: report, summary: summarizePacing(report), plot: () => plotPacing(report) };
    });
  },
};

function priorityOf(given: GivenFlags): PriorityLevel | undefined {
  const text = given.get(PRIORITY.name)?.at(-1);
  const level = PRIORITY_LEVELS.find((known) => known === text);
  if (level !== undefined || text === undefined) return level;
  throw new UsageError(
    `--priority must be one of ${PRIORITY_LEVELS.join(', ')}; got ${describe(text)}`,
  );
}

function cpuNs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) * 1000;
}
