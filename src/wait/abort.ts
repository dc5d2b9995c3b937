/** All waits on a signal share one listener: Node warns at the eleventh, and is slow to add each. */
interface Watch {
  readonly watchers: Set<() => void>;
  readonly targets: readonly AbortSignal[];
  readonly notify: () => void;
}

const watches = new WeakMap<AbortSignal, Watch>();

function createWatch(signal: AbortSignal): Watch {
  const watchers = new Set<() => void>();
  // A signal derived from it aborts even if an earlier listener calls stopImmediatePropagation().
  const derived = (signal.constructor as Partial<typeof AbortSignal> | undefined)?.any?.([signal]);
  const notify = (): void => {
    for (const watcher of watchers) if (watchers.delete(watcher)) watcher();
    for (const target of watch.targets) target.removeEventListener('abort', notify);
  };
  const watch = { watchers, targets: derived ? [signal, derived] : [signal], notify };
  watches.set(signal, watch);
  return watch;
}

/** Calls back when the signal aborts, and returns the way to stop watching. */
export function watchAbort(signal: AbortSignal, watcher: () => void): () => void {
  const { watchers, targets, notify } = watches.get(signal) ?? createWatch(signal);
  if (watchers.size === 0) for (const target of targets) target.addEventListener('abort', notify);
  watchers.add(watcher);
  return (): void => {
    if (!watchers.delete(watcher) || watchers.size > 0) return;
    for (const target of targets) target.removeEventListener('abort', notify);
  };
}
