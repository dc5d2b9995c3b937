import { AsyncResource } from 'node:async_hooks';
import type { CallContext } from './host.ts';

// Taken at import, so that a test runner's fake timers do not swallow errors.
const { nextTick } = process;

function callAndReport(callback: () => void): void {
  try {
    callback();
  } catch (error) {
    // Node-API would drop the error with a warning; from here it is an 'uncaughtException'.
    nextTick(() => {
      throw error;
    });
  }
}

/** Carries `AsyncLocalStorage` from a wait to its callback. */
class NodeContext extends AsyncResource implements CallContext {
  run(callback: () => void): void {
    this.runInAsyncScope(callAndReport, undefined, callback);
  }
}

export function captureNodeContext(): CallContext {
  return new NodeContext('tickwright');
}
