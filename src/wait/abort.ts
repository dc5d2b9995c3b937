const watches = new WeakMap<AbortSignal, Watch>();
/** Runs a clean-up once a watch has been collected. */
let afterCollection: FinalizationRegistry<() => void> | undefined;

/** All waits on a signal share one listener: Node warns at the eleventh, and is slow to add each. */
class Watch {
  readonly #signal: AbortSignal;
  readonly #watchers: Set<() => void> = new Set();
  /** It aborts even if an earlier listener on the signal calls `stopImmediatePropagation()`. */
  readonly #derived: AbortSignal | undefined;
  readonly #onDerived: () => void = notifyWeakly(new WeakRef(this));

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    this.#derived = (signal.constructor as Partial<typeof AbortSignal> | undefined)?.any?.([
      signal,
    ]);
    if (this.#derived === undefined) return;
    // Node keeps a derived signal for as long as it has a listener, and with it all that one holds.
    afterCollection ??= new FinalizationRegistry(call);
    afterCollection.register(this, listenerRemover(this.#derived, this.#onDerived));
  }

  add(watcher: () => void): void {
    if (this.#watchers.add(watcher).size > 1) return;
    this.#signal.addEventListener('abort', this.notify);
    this.#derived?.addEventListener('abort', this.#onDerived);
  }

  delete(watcher: () => void): void {
    if (!this.#watchers.delete(watcher) || this.#watchers.size > 0) return;
    this.#signal.removeEventListener('abort', this.notify);
    this.#derived?.removeEventListener('abort', this.#onDerived);
  }

  readonly notify = (): void => {
    for (const watcher of this.#watchers) {
      this.delete(watcher);
      watcher();
    }
  };
}

// These are functions of their own, so that their closures hold nothing else.
function notifyWeakly(watch: WeakRef<Watch>): () => void {
  return (): void => watch.deref()?.notify();
}

function call(cleanUp: () => void): void {
  cleanUp();
}

function listenerRemover(signal: AbortSignal, listener: () => void): () => void {
  return (): void => signal.removeEventListener('abort', listener);
}

/** Calls back when the signal aborts, and returns the way to stop watching. */
export function watchAbort(signal: AbortSignal, watcher: () => void): () => void {
  const watch = watches.get(signal) ?? new Watch(signal);
  watches.set(signal, watch);
  watch.add(watcher);
  return (): void => watch.delete(watcher);
}
