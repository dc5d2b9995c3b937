import { setTimeout } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { type Browser, chromium } from 'playwright-core';
import { tool } from '../../scripts/tools/tool.ts';
import { interleave, median } from '../figures.ts';
import { FOR_A_PAGE } from '../overlay/bundle.ts';
import type { PanelName } from '../overlay/page.ts';
import { printTable, printTarget } from '../report.ts';

const PANELS: readonly PanelName[] = ['no panel', 'stats.js', 'overlay', 'overlay, folded'];
const ROUNDS = 3;
const WARM_UP_MS = 700;
const MEASURED_MS = 2000;

/** CPU a frame. The page's thread has script, style, layout and paint; the process adds raster. */
interface Cost {
  readonly threadMs: number;
  readonly processMs: number;
}

export async function overlay(): Promise<void> {
  const [script] = buildSync({ ...FOR_A_PAGE, entryPoints: ['bench/overlay/page.ts'] }).outputFiles;
  const browser = await chromium.launch({
    executablePath: tool('chromium'),
    args: ['--disable-gpu'],
  });
  const results = await interleave(PANELS, ROUNDS, (panel) =>
    measure(browser, panel, script?.text ?? ''),
  ).finally(() => browser.close());
  const added = (rounds: Cost[], of: keyof Cost): number =>
    median(rounds.map((cost, round) => cost[of] - (results['no panel'][round]?.[of] ?? 0)));
  console.log(
    "ms of CPU a frame, in Chromium without a GPU: on the page's thread, and in its process",
  );
  printTable(results, (rounds) => ({
    thread: median(rounds.map(({ threadMs }) => threadMs)),
    'added to the thread': added(rounds, 'threadMs'),
    'added to the process': added(rounds, 'processMs'),
  }));
  const addedMs = added(results.overlay, 'threadMs');
  printTarget("ms a frame that the overlay adds to the page's thread", addedMs, 'at most', 0.1);
  console.log(
    `overlay / stats.js: ${(addedMs / added(results['stats.js'], 'threadMs')).toFixed(2)}`,
  );
}

async function measure(browser: Browser, panel: PanelName, script: string): Promise<Cost> {
  const page = await browser.newPage();
  await page.goto(`about:blank#${panel}`);
  await page.addScriptTag({ content: script });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  const readAfter = async (waitMs: number): Promise<Cost & { frames: number }> => {
    await setTimeout(waitMs);
    const { metrics } = await devtools.send('Performance.getMetrics');
    const msOf = (metric: string): number =>
      1000 * (metrics.find(({ name }) => name === metric)?.value ?? Number.NaN);
    const { result } = await devtools.send('Runtime.evaluate', { expression: 'loop.frameIndex' });
    return { threadMs: msOf('ThreadTime'), processMs: msOf('ProcessTime'), frames: result.value };
  };
  const before = await readAfter(WARM_UP_MS);
  const after = await readAfter(MEASURED_MS);
  await page.close();
  const perFrame = (of: keyof Cost): number =>
    (after[of] - before[of]) / (after.frames - before.frames);
  return { threadMs: perFrame('threadMs'), processMs: perFrame('processMs') };
}
