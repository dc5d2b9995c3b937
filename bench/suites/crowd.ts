import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { interleave, median, medianRatio } from '../figures.ts';
import { printTable, printTarget } from '../report.ts';
import { nextMessage, startTrial } from '../trial.ts';
import type { Crowd, CrowdTask } from '../trials/crowd.ts';

const TASKS = {
  '1,000 setInterval': { method: 'setInterval', count: 1000, scattered: true },
  '1,000 every': { method: 'every', count: 1000, scattered: true },
  '10,000 setInterval': { method: 'setInterval', count: 10_000, scattered: true },
  '10,000 every': { method: 'every', count: 10_000, scattered: true },
  '10,000 in order, setInterval': { method: 'setInterval', count: 10_000, scattered: false },
  '10,000 in order, every': { method: 'every', count: 10_000, scattered: false },
} satisfies Record<string, CrowdTask>;

type Name = keyof typeof TASKS;
const COLUMNS = ['Hz held', 'CPU %', 'ns a tick', 'ns a cancel', 'echo µs'] as const;
type Column = (typeof COLUMNS)[number];

async function echoLatencyUs({ address, port }: AddressInfo): Promise<number> {
  const socket = connect({ host: address, port, noDelay: true });
  await once(socket, 'connect');
  const latenciesUs = [];
  for (let echo = 0; echo < 500; echo++) {
    await setTimeout(1 + (echo % 3));
    const startMs = performance.now();
    socket.write('x');
    await once(socket, 'data');
    latenciesUs.push((performance.now() - startMs) * 1000);
  }
  socket.end();
  return median(latenciesUs);
}

async function measure(task: CrowdTask): Promise<Record<Column, number>> {
  const trial = startTrial('crowd', task);
  const echoUs = await echoLatencyUs(await nextMessage(trial));
  trial.send({});
  const { ticks, seconds, cpuPercent, cancelNs } = await nextMessage<Crowd>(trial);
  return {
    'Hz held': ticks / task.count / seconds,
    'CPU %': cpuPercent,
    'ns a tick': (cpuPercent * 1e7 * seconds) / ticks,
    'ns a cancel': cancelNs,
    'echo µs': echoUs,
  };
}

export async function crowd(): Promise<void> {
  const results = await interleave(Object.keys(TASKS) as Name[], 3, (name) => measure(TASKS[name]));
  printTable(results, (rounds) =>
    Object.fromEntries(
      COLUMNS.map((column) => [column, median(rounds.map((round) => round[column]))]),
    ),
  );
  const figures = (name: Name, column: Column): number[] =>
    results[name].map((round) => round[column]);
  const compare = (column: Column, above: Name, below: Name, most: number): void => {
    const ratio = medianRatio(figures(above, column), figures(below, column));
    printTarget(`${column}, ${above} / ${below}`, ratio, 'at most', most);
  };
  for (const count of ['1,000', '10,000', '10,000 in order,'] as const) {
    const heldHz = median(figures(`${count} every`, 'Hz held'));
    printTarget(`Hz held by ${count} every`, heldHz, 'at least', 59.9);
    compare('CPU %', `${count} every`, `${count} setInterval`, 3);
    compare('echo µs', `${count} every`, `${count} setInterval`, 2);
  }
  compare('CPU %', '10,000 every', '10,000 in order, setInterval', 3);
  compare('ns a tick', '10,000 every', '1,000 every', 2);
  compare('ns a cancel', '10,000 every', '1,000 every', 2);
}
