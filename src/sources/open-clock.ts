import { checkChoice } from '../check/arguments.ts';
import { reasonOf } from '../check/describe.ts';
import type { Clock, WakeOptions, Wakeup } from '../clock/clock.ts';
import { clockOrDefault, declareFeatures } from '../clock/features.ts';
import { Relay, type RelayedClock } from '../clock/relay.ts';
import { host } from '../host/host.ts';
import type { Reader, SourceName } from '../host/reader.ts';
import { type GameTime, saturatedTimeOf } from '../time/game-time.ts';
import { sourceNames } from './catalog.ts';
import { align } from './readers.ts';
import { describeSource, openSource, type SourceInfo } from './source-info.ts';

/** One of the machine's clocks. Disposing of it closes it. */
export interface SourceClock extends Clock, Disposable {
  /** What `listSources()` says of it. */
  readonly info: SourceInfo;
  /** The source's own counter, at `info.frequency`. Unlike `now()`, it shows backward steps. */
  raw(): bigint;
  /** Stops its tickers and loops, and cancels its other wake-ups. Reading it then throws. */
  close(): void;
}

/** Opens a source. It is aligned to the default clock once, and then runs at its own pace. */
export function openClock(name: SourceName): SourceClock {
  checkChoice(name, 'name', sourceNames());
  let reader: Reader;
  try {
    reader = openSource(name);
  } catch (error) {
    throw new RangeError(
      `name must be a source that listSources() shows as available; ${name} is not (${reasonOf(error)})`,
    );
  }
  align(reader, host().nowMs);
  return new OpenedSource(describeSource(name, reader.frequency), reader);
}

/** A wall clock can be set, and another source may count a suspend that the carrier does not. */
const LONGEST_UNCHECKED_TICKS = 5_000_000_000n;
/** How long to leave a source that has not moved since it was last read for the same deadline. */
const STALLED_RETRY_TICKS = 1_000_000n;

function relayedSource({ now }: Reader, carrier: Clock): RelayedClock {
  let lastLeftTicks = 0n;
  return {
    now,
    carrierTimeOf(deadlineTicks: bigint): GameTime {
      const leftTicks = deadlineTicks - now().ticks;
      const stalled = leftTicks > 0n && leftTicks === lastLeftTicks;
      lastLeftTicks = leftTicks;
      let delayTicks = leftTicks < LONGEST_UNCHECKED_TICKS ? leftTicks : LONGEST_UNCHECKED_TICKS;
      if (stalled && delayTicks < STALLED_RETRY_TICKS) delayTicks = STALLED_RETRY_TICKS;
      return saturatedTimeOf(carrier.now().ticks + delayTicks);
    },
  };
}

class OpenedSource implements SourceClock {
  readonly info: SourceInfo;
  #reader: Reader | undefined;
  readonly #relay: Relay;
  readonly #closing: AbortController = new AbortController();

  constructor(info: SourceInfo, reader: Reader) {
    this.info = info;
    this.#reader = reader;
    const carrier = clockOrDefault(undefined);
    this.#relay = new Relay(relayedSource(reader, carrier), carrier);
    declareFeatures(this, { ...this.#relay.features, closed: this.#closing.signal });
  }

  now(): GameTime {
    return this.#whileOpen().now();
  }

  raw(): bigint {
    return this.#whileOpen().raw();
  }

  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    this.#whileOpen();
    return this.#relay.wakeAt(deadline, callback, options);
  }

  close(): void {
    this.#closing.abort();
    this.#relay.cancelAll();
    this.#reader?.close?.();
    this.#reader = undefined;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #whileOpen(): Reader {
    if (this.#reader !== undefined) return this.#reader;
    throw new Error(`this clock is closed: call openClock('${this.info.name}') again`);
  }
}
