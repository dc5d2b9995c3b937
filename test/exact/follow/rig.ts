import { onTestFinished } from 'vitest';
import { seededRandom } from '../../../bench/follow/networks.ts';
import { Simulation } from '../../../bench/follow/simulation.ts';
import { ms } from '../../../src/index.ts';

/** A `RemoteClock` on a simulated network. Its pings are spaced the same way on every run. */
export function following(network, options = {}, seed = 0) {
  const { random } = Math;
  Math.random = seededRandom(seed + 100);
  onTestFinished(() => {
    Math.random = random;
  });
  const simulation = new Simulation(network, seed);
  const snaps = [];
  const remote = simulation.follow({
    onSnap: (change) => snaps.push(change.toMilliseconds()),
    ...options,
  });
  const errorMs = () => remote.now().toMilliseconds() - simulation.server.exactMs;
  const run = (spanMs) => simulation.world.advance(ms(spanMs));
  /** What `read` gives after each `everyMs` of `spanMs`. */
  const sample = (spanMs, read, everyMs = 250) =>
    Array.from({ length: spanMs / everyMs }, () => {
      run(everyMs);
      return read();
    });
  const worstErrorMs = (spanMs) => Math.max(...sample(spanMs, () => Math.abs(errorMs())));
  return { simulation, remote, snaps, errorMs, run, sample, worstErrorMs };
}
