import { Deadline } from '../../clock/deadline-queue.ts';
import type { RecurringWakeup } from '../../clock/recurring-wakeup.ts';
import type { CallContext } from './host.ts';
import type { Lane } from './lane.ts';

/** What a wait tells its scheduler. */
export interface Registry {
  countKeeper(change: 1 | -1): void;
  enter(wait: Wait): void;
  withdraw(wait: Wait): void;
}

/** A wake-up on a real clock. */
export class Wait extends Deadline implements RecurringWakeup {
  readonly callback: () => void;
  readonly context: CallContext;
  readonly lane: Lane<Wait>;
  readonly #registry: Registry;
  #pending: boolean = false;
  #refed: boolean = true;

  constructor(callback: () => void, context: CallContext, lane: Lane<Wait>, registry: Registry) {
    super(0n);
    this.callback = callback;
    this.context = context;
    this.lane = lane;
    this.#registry = registry;
  }

  /** Taken from its queue to run, and neither cancelled nor set again since. */
  get ready(): boolean {
    return this.#pending && this.slot < 0;
  }

  set(ticks: bigint): void {
    this.lane.queue.remove(this);
    this.renew(ticks);
    this.#mark(true, this.#refed);
    this.#registry.enter(this);
  }

  /** It is about to run. */
  finish(): void {
    this.#mark(false, this.#refed);
  }

  cancel(): void {
    if (!this.#pending) return;
    this.finish();
    this.#registry.withdraw(this);
  }

  ref(): void {
    this.#mark(this.#pending, true);
  }

  unref(): void {
    this.#mark(this.#pending, false);
  }

  #mark(pending: boolean, refed: boolean): void {
    const kept = this.#pending && this.#refed;
    this.#pending = pending;
    this.#refed = refed;
    if (kept !== (pending && refed)) this.#registry.countKeeper(kept ? -1 : 1);
  }
}
