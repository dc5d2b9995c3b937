import {
  answerPing,
  type GameTime,
  MediaClock,
  ms,
  now,
  nowMs,
  RemoteClock,
  seconds,
  sleep,
} from 'tickwright';
// The simulation runs on the sources, which the tests share.
import { seconds as simulatedSeconds } from '../../src/browser.ts';
import { NETWORKS, type Network } from '../follow/networks.ts';
import { Simulation } from '../follow/simulation.ts';
import { finishTrial, race } from '../inside-trial.ts';

/** Nanoseconds for each pong, simulation included, once the history is full. */
function pongCostsNs(network: string): number[] {
  const simulation = new Simulation(NETWORKS[network] as Network, 0);
  simulation.follow();
  simulation.world.advance(simulatedSeconds(600));
  const pong = (calls: number): void => simulation.world.advance(simulatedSeconds(calls));
  return race({ pong }, 100, 9).pong as number[];
}

async function main(): Promise<void> {
  const remote: RemoteClock = new RemoteClock({ send: (ping) => remote.receive(answerPing(ping)) });
  const song = new MediaClock({ read: (): GameTime => ms(Math.floor(nowMs() / 10) * 10) });
  await Promise.all([remote.ready, sleep(seconds(1))]);
  // A result that is stored cannot be optimised away.
  const kept: unknown[] = [null];
  const reads = {
    'now()'(calls: number): void {
      for (let call = 0; call < calls; call++) kept[0] = now();
    },
    'RemoteClock now()'(calls: number): void {
      for (let call = 0; call < calls; call++) kept[0] = remote.now();
    },
    'RemoteClock ahead.now()'(calls: number): void {
      for (let call = 0; call < calls; call++) kept[0] = remote.ahead.now();
    },
    'MediaClock now()'(calls: number): void {
      for (let call = 0; call < calls; call++) kept[0] = song.now();
    },
  };
  finishTrial({
    ...race(reads, 100_000, 40),
    'a pong, hard floor': pongCostsNs('jitter of 20 ms'),
    'a pong, no hard floor': pongCostsNs('no hard floor'),
  });
}

void main();
