// Each contender follows a simulation's server at about one ping a second, and returns its `now`.

import { SyncClient, SyncServer } from '@ircam/sync';
// The package's entry needs a bundler and a page, and does not export this file.
import { SendspinTimeFilter } from '../../node_modules/@sendspin/sendspin-js/dist/core/time-filter.js';
import { ms, type Wakeup } from '../../src/portable.ts';
import type { Simulation } from './simulation.ts';

export type Contender = (simulation: Simulation) => () => number;

/** Puts the global timers on a simulation's time, and returns the way to put them back. */
export function simulateTimers({ world }: Simulation): () => void {
  const { setTimeout, setInterval, clearTimeout } = globalThis;
  const after = (callback: () => void, delayMs: number): Wakeup =>
    world.wakeAt(world.now().add(ms(delayMs)), callback);
  const repeat = (callback: () => void, delayMs: number): void => {
    after(() => {
      repeat(callback, delayMs);
      callback();
    }, delayMs);
  };
  const cancel = (timer: Partial<Wakeup> | undefined): void => timer?.cancel?.();
  Object.assign(globalThis, { setTimeout: after, setInterval: repeat, clearTimeout: cancel });
  return () => Object.assign(globalThis, { setTimeout, setInterval, clearTimeout });
}

function timesync(simulation: Simulation): () => number {
  // Outside a page it asks for a package of promises that it does not declare.
  Object.assign(globalThis, { window: { Promise } });
  const { create: createTimesync }: typeof import('timesync') = require('timesync');
  const now = (): number => simulation.client.exactMs;
  const client = createTimesync({ server: 'server', interval: 5000, delay: 500, repeat: 5, now });
  client.send = (_, { id }): Promise<void> =>
    new Promise((resolve, reject) => {
      // It would take an answer that comes after the rejection for a request.
      const deadlineMs = now() + 2000;
      setTimeout(reject, 2000);
      simulation.exchange(
        () => simulation.server.exactMs,
        (result) => {
          if (now() < deadlineMs) resolve(client.receive('server', { id, result }));
        },
      );
    });
  return () => client.now();
}

function ircam(simulation: Simulation): () => number {
  const client = new SyncClient(() => simulation.client.exactMs / 1000, {
    pingSeriesDelay: { min: 5, max: 9 },
  });
  const server = new SyncServer(() => simulation.server.exactMs / 1000);
  let answer: (...ping: number[]) => void;
  let receive: (...pong: number[]) => void;
  let latestPong: number[];
  server.start(
    (...pong) => (latestPong = pong),
    (listener) => (answer = listener),
  );
  client.start(
    (...ping) =>
      simulation.exchange(
        () => {
          answer(...ping);
          return latestPong;
        },
        (pong) => receive(...pong),
      ),
    (listener) => (receive = listener),
  );
  return () => client.getSyncTime() * 1000;
}

/** Set up and fed as its own player does, but with bursts of 10 in place of 8. In microseconds. */
function sendspin(simulation: Simulation): () => number {
  const filter = new SendspinTimeFilter(0, 1.1, 2, 1e-12);
  const nowUs = (): number => simulation.client.exactMs * 1000;
  const burst = (): void => {
    const trips: { offset: number; trip: number; at: number }[] = [];
    for (let index = 0; index < 10; index++) {
      setTimeout(() => {
        const sent = nowUs();
        simulation.exchange(
          () => simulation.server.exactMs * 1000,
          (time) =>
            trips.push({ offset: time - (sent + nowUs()) / 2, trip: nowUs() - sent, at: nowUs() }),
        );
      }, index * 50);
    }
    setTimeout(() => {
      const fastest = trips.sort((a, b) => a.trip - b.trip).slice(0, 3);
      const middle = fastest.sort((a, b) => a.offset - b.offset)[fastest.length >> 1];
      if (middle) filter.update(middle.offset, Math.max(middle.trip / 2, 1000), middle.at);
    }, 1500);
  };
  burst();
  setInterval(burst, 10_000);
  return () => filter.computeServerTime(nowUs()) / 1000;
}

export const PEERS: Record<string, Contender> = {
  timesync,
  '@ircam/sync': ircam,
  Sendspin: sendspin,
};
