import { execFileSync } from 'node:child_process';
import { build } from 'esbuild';
import { ELECTRON_VERSIONS, electronCommand } from '../../scripts/tools/electron-command.ts';
import type { PageFigures } from '../electron/page.ts';
import { printTable, printTarget } from '../report.ts';
import { BUILT, FOR_NODE } from '../trial.ts';

export async function electron(): Promise<void> {
  const shared = { outdir: `${BUILT}/electron`, entryNames: '[name]', bundle: true };
  await build({
    ...FOR_NODE,
    ...shared,
    entryPoints: ['bench/electron/main.ts', 'examples/electron/preload.ts'],
  });
  await build({
    ...shared,
    entryPoints: ['bench/electron/page.ts', 'bench/electron/index.html'],
    loader: { '.html': 'copy' },
    tsconfigRaw: {},
  });
  for (const version of ELECTRON_VERSIONS) {
    const [command = '', ...flags] = electronCommand(version, `${shared.outdir}/main.cjs`);
    const output = execFileSync(command, flags, {
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: 120_000,
    });
    const figures: PageFigures = JSON.parse(output);
    printTable({ [`Electron ${version}`]: figures }, (row) => ({
      'nowMs() step, ns': row.stepNs,
      'performance.now() step, ns': row.performanceStepNs,
      'hidden GameLoop, Hz': row.hiddenHz,
      'hidden setInterval, Hz': row.hiddenIntervalHz,
    }));
    printTarget(
      'times finer than performance.now()',
      figures.performanceStepNs / figures.stepNs,
      'at least',
      50,
    );
    printTarget('frames a second while hidden', figures.hiddenHz, 'at least', 119);
  }
}
