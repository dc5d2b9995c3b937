import { host } from '../host/host.ts';

/** In a page such a listener runs first, so `stopImmediatePropagation()` in another is too late. */
const AHEAD_OF_OTHERS: AddEventListenerOptions = { capture: true, once: true };

const watchersOf = new WeakMap<AbortSignal, Set<() => void>>();

function notifyWatchers(this: AbortSignal): void {
  for (const watcher of watchersOf.get(this) ?? []) watcher();
  watchersOf.delete(this);
}

/**
 * Calls back when the signal aborts, and returns the way to stop watching. All waits on a signal
 * share one listener: Node warns at the eleventh, and takes longer to add each one.
 */
export function watchAbort(signal: AbortSignal, watcher: () => void): () => void {
  const watchers = watchersOf.get(signal) ?? new Set();
  if (watchers.size === 0) {
    watchersOf.set(signal, watchers);
    const { addAbortListener } = host();
    if (addAbortListener !== undefined) addAbortListener(signal, notifyWatchers);
    else signal.addEventListener('abort', notifyWatchers, AHEAD_OF_OTHERS);
  }
  watchers.add(watcher);
  return (): void => {
    if (watchers.delete(watcher) && watchers.size === 0) {
      const capture = host().addAbortListener === undefined;
      signal.removeEventListener('abort', notifyWatchers, { capture });
    }
  };
}
