import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { countAllocations, finishTrial, trialTask, usageOver } from '../inside-trial.ts';
import type { Pacing } from './pacing.ts';

export interface ColyseusTask {
  readonly method: 'setTimestep' | 'setFixedTimestep' | 'GameLoop';
  /** The recipe's room, built. Colyseus is found from there. */
  readonly roomFile: string;
  readonly seconds: number;
}

const { method, roomFile, seconds } = trialTask<ColyseusTask>();
const RATE = 60;
const WARM_UP_SECONDS = 1.5;

// Colyseus is no dependency, so it comes without types.
const load = createRequire(roomFile);
const { defineRoom, defineServer } = load('@colyseus/core');
const { Client } = load('@colyseus/sdk');
const { WebSocketTransport } = load('@colyseus/ws-transport');
const { Arena } = load(roomFile);

let timesMs: number[] = [];

class Measured extends Arena {
  onCreate(): void {
    const step = (): void => this.step(1 / RATE);
    if (method === 'setTimestep') this.setTimestep(step, 1000 / RATE);
    else if (method === 'setFixedTimestep') this.setFixedTimestep(step, RATE);
    else super.onCreate();
  }

  step(dt: number): void {
    timesMs.push(performance.now());
    super.step(dt);
  }
}

async function measure(): Promise<Pacing> {
  const transport = new WebSocketTransport();
  const server = defineServer({ transport, rooms: { arena: defineRoom(Measured) }, greet: false });
  await server.listen(0, '127.0.0.1');
  const { port }: AddressInfo = transport.server.address();
  const input = (await new Client(`http://127.0.0.1:${port}`).create('arena')).input();
  input.data.direction = 1;
  setInterval(() => input.send(), 17);
  await setTimeout(WARM_UP_SECONDS * 1000);
  timesMs = [];
  const allocated = countAllocations();
  const usage = await usageOver(seconds);
  const errorsUs = timesMs
    .slice(1)
    .map(
      (timeMs, previous) => Math.abs(timeMs - (timesMs[previous] as number) - 1000 / RATE) * 1000,
    );
  return { ...usage, errorsUs, allocatedBytes: allocated() };
}

void measure().then(finishTrial);
