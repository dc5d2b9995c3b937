import { execFileSync } from 'node:child_process';
import { build } from 'esbuild';
import { ELECTRON_VERSIONS, electronCommand } from '../../scripts/tools/electron-command.ts';
import type { ElectronFigures, PageRound } from '../electron/main.ts';
import { median, percentile } from '../figures.ts';
import { printTable, printTarget } from '../report.ts';
import { BUILT, FOR_NODE } from '../trial.ts';

const FOLDER = `${BUILT}/electron`;
const PERIOD_MS = 1000 / 120;

type PageRow = Record<
  'Hz held' | 'p50 µs' | 'p99 µs' | 'p50 late µs' | 'main CPU %' | 'page CPU %',
  number
>;

function summarize(rounds: PageRound[] = []): PageRow {
  const intervalsMs = rounds.flatMap((round) => round.intervalsMs);
  const errorsUs = intervalsMs.map((intervalMs) => Math.abs(intervalMs - PERIOD_MS) * 1000);
  return {
    'Hz held': (intervalsMs.length * 1000) / intervalsMs.reduce((sum, next) => sum + next),
    'p50 µs': median(errorsUs),
    'p99 µs': percentile(errorsUs, 99),
    'p50 late µs': median(rounds.flatMap((round) => round.lateMs)) * 1000,
    'main CPU %': median(rounds.map((round) => round.mainCpuPercent)),
    'page CPU %': median(rounds.map((round) => round.pageCpuPercent)),
  };
}

function print(figures: ElectronFigures): void {
  const { stepNs, pages, mainIntervalCpuPercent, alarmDelaysUs } = figures;
  printTable(stepNs, (ns) => ({ 'nowMs() step, ns': ns }));
  printTarget('times finer with exposeClock', stepNs.sandboxed / stepNs.exposed, 'at least', 50);
  console.log('A hidden page at 120 Hz: the error of the interval');
  printTable(pages, summarize);
  console.log(
    `       main CPU % of a setInterval of 8 ms there: ${mainIntervalCpuPercent.toFixed(1)}`,
  );
  printTarget('Hz with serveClock', summarize(pages.serveClock)['Hz held'], 'at least', 119);
  printTarget('p50 µs with serveClock', summarize(pages.serveClock)['p50 µs'], 'at most', 200);
  printTarget('Hz with exposeClock', summarize(pages.exposeClock)['Hz held'], 'at least', 119);
  for (const [load, delaysUs] of Object.entries(alarmDelaysUs)) {
    console.log(`How late a bare alarm of 8 ms is: ${load}`);
    printDelays(delaysUs);
  }
}

function printDelays(delaysUs: Record<string, number[][]>): void {
  printTable(delaysUs, (rounds) => ({
    'p50 µs': median(rounds.flat()),
    'p90 µs': percentile(rounds.flat(), 90),
    'p99 µs': percentile(rounds.flat(), 99),
  }));
}

function resultOf<Result>(version: (typeof ELECTRON_VERSIONS)[number], main: string): Result {
  const [command = '', ...flags] = electronCommand(version, `${FOLDER}/${main}.cjs`);
  const options = { encoding: 'utf8', stdio: 'pipe', timeout: 180_000 } as const;
  return JSON.parse(execFileSync(command, flags, options));
}

export async function electron(versions = [...ELECTRON_VERSIONS]): Promise<void> {
  const shared = { outdir: FOLDER, entryNames: '[name]', bundle: true };
  await build({
    ...FOR_NODE,
    ...shared,
    entryPoints: ['main', 'preload', 'priority', 'worker'].map(
      (name) => `bench/electron/${name}.ts`,
    ),
  });
  await build({
    ...shared,
    entryPoints: ['bench/electron/page.ts', 'bench/electron/index.html'],
    loader: { '.html': 'copy' },
    tsconfigRaw: {},
  });
  for (const version of versions) {
    console.log(`\nElectron ${version}`);
    print(resultOf(version, 'main'));
    console.log("The same, with and without 'realtime'");
    printDelays(resultOf(version, 'priority'));
  }
}
