import { checkChoice } from '../../check/arguments.ts';
import type { Clock, WakeOptions, Wakeup } from '../../clock/clock.ts';
import type { GameTime } from '../../time/game-time.ts';
import { platform } from '../platform.ts';
import { reasonOf } from '../reason.ts';
import { relayScheduler } from '../waking/relay.ts';
import type { Scheduler } from '../waking/scheduler.ts';
import { type SourceName, sourceNames } from './catalog.ts';
import { align, type Reader } from './reader.ts';
import { describeSource, openSource, type SourceInfo } from './source-info.ts';

/** One of the machine's clocks. Disposing of it closes it. */
export interface SourceClock extends Clock, Disposable {
  /** What `listSources()` says of it. */
  readonly info: SourceInfo;
  /** The source's own counter, at `info.frequency`. Unlike `now()`, it shows backward steps. */
  raw(): bigint;
  /** Cancels its wake-ups and gives back what it asked of the OS. Reading it then throws. */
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
  align(reader, platform().host.nowMs);
  return new OpenedSource(describeSource(name, reader.frequency), reader);
}

class OpenedSource implements SourceClock {
  readonly info: SourceInfo;
  #reader: Reader | undefined;
  #scheduler: Scheduler | undefined;

  constructor(info: SourceInfo, reader: Reader) {
    this.info = info;
    this.#reader = reader;
  }

  now(): GameTime {
    return this.#whileOpen().now();
  }

  raw(): bigint {
    return this.#whileOpen().raw();
  }

  wakeAt(deadline: GameTime, callback: () => void, options?: WakeOptions): Wakeup {
    const reader = this.#whileOpen();
    this.#scheduler ??= relayScheduler(reader, platform().host, platform().clock);
    return this.#scheduler.wakeAt(deadline, callback, options);
  }

  close(): void {
    this.#scheduler?.cancelAll();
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
