import { createRequire } from 'node:module';
import type { Build } from '../media/playback.ts';
import {
  CHANGES,
  LONG_BLOCKS,
  recovery,
  SHORT_BLOCKS,
  type Steadiness,
  steadiness,
} from '../media/scenes.ts';
import { buildRelease } from '../release.ts';
import { printTable, printTarget } from '../report.ts';

/** The clock was tuned on seeds below this. */
const FIRST_SEED = 100_000;

function seedsOf(count: number): number[] {
  return Array.from({ length: count }, (_, index) => FIRST_SEED + index);
}

/** A simulation, so its figures are the same on any machine, however busy. */
export async function media(): Promise<void> {
  const require = createRequire(import.meta.url);
  const current: Build = require('../../dist/node/index.cjs');
  const released: Build = require(`${buildRelease()}/dist/node/index.cjs`);

  for (const [devices, runs] of [
    [SHORT_BLOCKS, 80],
    [LONG_BLOCKS, 30],
  ] as const) {
    const { blocksMs, closeMs } = devices;
    const seeds = seedsOf(runs);
    console.log(`Blocks of ${blocksMs[0]} to ${blocksMs.at(-1)} ms, ${runs} runs of each row`);

    const steadyAt = (rate: number): { now: Steadiness; before: Steadiness } => ({
      now: steadiness(current, devices, rate, seeds),
      before: steadiness(released, devices, rate, seeds),
    });
    const steady = {
      'rate 1': steadyAt(1),
      'rate 1.5': steadyAt(1.5),
      'rate 0.77': steadyAt(0.77),
    };
    console.log('Steady playback, in ms: the error, and how unevenly it moves in a frame');
    printTable(steady, ({ now, before }) => ({
      'error p95': now.errorMs,
      'released p95': before.errorMs,
      'uneven p99': now.unevenMs,
      'released p99': before.unevenMs,
      'uneven worst': now.worstUnevenMs,
      'released worst': before.worstUnevenMs,
    }));

    const changed = Object.fromEntries(
      Object.entries(CHANGES).map(([name, change]) => [
        name,
        {
          now: recovery(current, devices, change, seeds),
          before: recovery(released, devices, change, seeds),
        },
      ]),
    );
    console.log(`A change, in ms: the error, and the time until it stays under ${closeMs}`);
    printTable(changed, ({ now, before }) => ({
      'worst error': now.worstErrorMs,
      'released worst': before.worstErrorMs,
      'recovery median': now.medianMs,
      'released median': before.medianMs,
      'recovery p90': now.slowMs,
      'released p90': before.slowMs,
    }));

    if (devices !== SHORT_BLOCKS) continue;
    for (const [name, { now, before }] of Object.entries(steady)) {
      printTarget(`${name}, unevenness / released`, now.unevenMs / before.unevenMs, 'at most', 1);
    }
    for (const [name, { now }] of Object.entries(changed)) {
      printTarget(`${name}, recovery p90 in ms`, now.slowMs, 'at most', 500);
    }
  }
}
