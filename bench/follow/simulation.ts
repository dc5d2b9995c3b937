// Two machines and the network between them, on one ManualClock that stands for true time.

import {
  answerPing,
  type Clock,
  GameTime,
  ManualClock,
  ms,
  RemoteClock,
  type RemoteClockOptions,
  type WakeOptions,
  type Wakeup,
} from '../../src/portable.ts';
import { type Delay, type Direction, type Network, seededRandom } from './networks.ts';

/** A machine's clock: it has a zero and a pace of its own, and may show only whole steps. */
export class MachineClock implements Clock {
  stepMs: number = 0;
  readonly #world: ManualClock;
  #sinceMs: number;
  #thenMs: number;
  #rate: number;
  #throttledUntilMs: number = 0;

  constructor(world: ManualClock, startMs: number, driftPpm: number) {
    this.#world = world;
    this.#sinceMs = world.now().toMilliseconds();
    this.#thenMs = startMs;
    this.#rate = 1 + driftPpm / 1e6;
  }

  /** Not rounded to `stepMs`. */
  get exactMs(): number {
    return this.#thenMs + (this.#world.now().toMilliseconds() - this.#sinceMs) * this.#rate;
  }

  now(): GameTime {
    const { exactMs, stepMs } = this;
    const shownMs = stepMs > 0 ? Math.floor(exactMs / stepMs) * stepMs : exactMs;
    return GameTime.fromTicks(BigInt(Math.round(shownMs * 1e6)));
  }

  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    let wakeup: Wakeup;
    const arm = (): void => {
      const leftMs = Math.max(deadline.toMilliseconds() - this.exactMs, this.stepMs / 3, 1e-6);
      wakeup = this.#world.wakeAt(
        this.#world.now().add(ms(Math.min(leftMs / this.#rate, 1e9))),
        fire,
        options,
      );
    };
    const fire = (): void => {
      const timeMs = this.#world.now().toMilliseconds();
      const turnMs = Math.min(Math.ceil(timeMs / 1000) * 1000, this.#throttledUntilMs);
      if (turnMs > timeMs) wakeup = this.#world.wakeAt(ms(turnMs), fire, options);
      else if (this.now().lt(deadline)) arm();
      else callback();
    };
    arm();
    return { cancel: (): void => wakeup.cancel(), ref(): void {}, unref(): void {} };
  }

  /** Until that true time its timers run only on whole seconds, as in a hidden tab. */
  throttleUntil(endMs: number): void {
    this.#throttledUntilMs = Math.floor(endMs);
  }

  /** Changes the pace from now on. */
  shiftRate(ppm: number): void {
    this.step(0);
    this.#rate += ppm / 1e6;
  }

  /** A suspend that the clock does not count is a step back against true time. */
  step(spanMs: number): void {
    this.#thenMs = this.exactMs + spanMs;
    this.#sinceMs = this.#world.now().toMilliseconds();
  }
}

export class Simulation {
  readonly world: ManualClock = new ManualClock();
  /** The client's clock keeps true time. */
  readonly client: MachineClock = new MachineClock(this.world, 5000, 0);
  /** Off by up to 100 ppm. Replace it to restart the server. */
  server: MachineClock;
  delay: Delay;
  pings: number = 0;

  constructor(network: Network, seed: number) {
    const random = seededRandom(seed);
    this.server = new MachineClock(this.world, 1e6 + random() * 1e8, 200 * random() - 100);
    this.delay = network(random);
  }

  get timeMs(): number {
    return this.world.now().toMilliseconds();
  }

  /** Calls back when a message that is sent now arrives. Returns false if it is lost. */
  carry(direction: Direction, arrive: () => void): boolean {
    const delayMs = this.delay(direction, this.timeMs);
    if (delayMs !== null) this.world.wakeAt(this.world.now().add(ms(delayMs)), arrive);
    return delayMs !== null;
  }

  /** A request and its answer. */
  exchange<Answer>(answer: () => Answer, receive: (answer: Answer) => void): void {
    this.pings++;
    this.carry('up', () => {
      const message = answer();
      this.carry('down', () => receive(message));
    });
  }

  /** A `RemoteClock` on the client that follows the server. */
  follow(options: Partial<RemoteClockOptions> = {}): RemoteClock {
    const remote: RemoteClock = new RemoteClock({
      clock: this.client,
      send: (ping) =>
        this.exchange(
          () => JSON.stringify(answerPing(ping, { clock: this.server })),
          (pong) => remote.receive(JSON.parse(pong)),
        ),
      ...options,
    });
    return remote;
  }
}
