import { realSetTimeout, unfaked } from './real-timers.ts';

const realSetImmediate = /* @__PURE__ */ unfaked(globalThis, 'setImmediate');

let channel: MessageChannel | undefined;
const posted: (() => void)[] = [];

function runPosted(): void {
  const callback = posted.shift() as () => void;
  // A port with a listener would keep Deno alive.
  if (posted.length === 0) (channel as MessageChannel).port1.onmessage = null;
  callback();
}

/**
 * Calls back from the event loop, after all promise jobs and with no timer's delay. A page gets a
 * message, which neither the 4 ms clamp nor a hidden window slows down.
 */
export function nextTurn(callback: () => void): void {
  if (realSetImmediate !== undefined) {
    realSetImmediate(callback);
  } else if (typeof MessageChannel === 'function') {
    channel ??= new MessageChannel();
    if (posted.push(callback) === 1) channel.port1.onmessage = runPosted;
    channel.port2.postMessage(null);
  } else {
    // Jest's jsdom has neither.
    realSetTimeout(callback, 0);
  }
}
