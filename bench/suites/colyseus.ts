import { fork } from 'node:child_process';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { npmModules } from '../../scripts/tools/npm.ts';
import { tool } from '../../scripts/tools/tool.ts';
import { interleave } from '../figures.ts';
import { summarize } from '../pacing-rounds.ts';
import { printTable, printTarget } from '../report.ts';
import { BUILT, FOR_NODE, nextMessage } from '../trial.ts';
import type { ColyseusTask } from '../trials/colyseus.ts';
import type { Pacing } from '../trials/pacing.ts';

const METHODS = ['setTimestep', 'setFixedTimestep', 'GameLoop'] as const;
const ROUNDS = 2;
const SECONDS = 4;

/** The room of examples/engines with one client, on its own loop and on Colyseus's two. */
export async function colyseus(): Promise<void> {
  const roomFile = resolve(BUILT, 'colyseus-room.cjs');
  await build({
    ...FOR_NODE,
    entryPoints: ['examples/engines/colyseus/room.ts'],
    outfile: roomFile,
  });
  const options = {
    execPath: tool('node-22'),
    execArgv: [],
    env: { ...process.env, NODE_PATH: npmModules('engines') },
  };
  const results = await interleave(METHODS, ROUNDS, (method) => {
    const task: ColyseusTask = { method, roomFile, seconds: SECONDS };
    return nextMessage<Pacing>(fork(`${BUILT}/colyseus.cjs`, [JSON.stringify(task)], options));
  });
  console.log(`60 Hz on Node 22: the error of the interval, ${ROUNDS} rounds of ${SECONDS} s`);
  printTable(results, summarize);
  const [stock, ours] = [summarize(results.setFixedTimestep), summarize(results.GameLoop)];
  for (const column of ['p50 µs', 'p99 µs'] as const) {
    printTarget(
      `${column}, setFixedTimestep / GameLoop`,
      stock[column] / ours[column],
      'at least',
      10,
    );
  }
}
