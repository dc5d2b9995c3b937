import { once } from 'node:events';
import { vi } from 'vitest';
import { WebSocket } from 'ws';

/**
 * Speaks the DevTools protocol to a Chromium that was started with `--remote-debugging-port=0`.
 * The socket emits each of the protocol's events by its name.
 */
export async function connectDevTools(chromium) {
  let logged = '';
  for (const stream of [chromium.stdout, chromium.stderr]) {
    stream.on('data', (chunk) => {
      logged += chunk;
    });
  }
  const [, address] = await vi.waitUntil(() => logged.match(/(ws:\S+)\s/), { timeout: 60_000 });
  const socket = new WebSocket(address);
  await once(socket, 'open');
  socket.on('message', (text) => {
    const message = JSON.parse(text);
    socket.emit(message.method ?? `reply ${message.id}`, message);
  });
  let requests = 0;

  async function send(method, params, sessionId = undefined) {
    socket.send(JSON.stringify({ id: ++requests, method, params, sessionId }));
    const [{ result, error }] = await once(socket, `reply ${requests}`);
    if (error ?? result.exceptionDetails) throw new Error(JSON.stringify(error ?? result));
    return result;
  }
  return { socket, send };
}
