import { type ManualClock, ms, type Rate } from '../../../src/index.ts';

/** Refreshes on the beats of a rate, each off by up to `jitterMs`, the same way on every run. */
export class FakeScreen {
  readonly requests = new Map<number, (timestampMs?: number) => void>();
  #handle = 0;
  #beat = 0;
  #random = 12345;
  #start;

  constructor(
    readonly clock: ManualClock,
    readonly rate: Rate,
    readonly jitterMs = 0,
  ) {
    this.#start = clock.now();
  }

  request(callback) {
    this.requests.set(++this.#handle, callback);
    return this.#handle;
  }

  cancel(handle) {
    this.requests.delete(handle);
  }

  /** Lets `count` refreshes pass. Those that a slow frame has overrun are missed. */
  refresh(count = 1) {
    for (let done = 0; done < count; done++) {
      this.#random = (this.#random * 48271) % 2147483647;
      const jitter = ms(((2 * this.#random) / 2147483647 - 1) * this.jitterMs);
      const time = this.#start.add(this.rate.timeOf(++this.#beat)).add(jitter);
      if (time.lt(this.clock.now())) continue;
      this.clock.advance(time.sub(this.clock.now()));
      const callbacks = [...this.requests.values()];
      this.requests.clear();
      for (const callback of callbacks) callback(time.toMilliseconds());
    }
  }
}
