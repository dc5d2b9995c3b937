// A page that is driven over the DevTools protocol alone. Playwright tells each page that it is
// visible, whatever becomes of its window.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { vi } from 'vitest';
import { WebSocket } from 'ws';
import { tool } from '../../scripts/tools/tool.ts';
import { emptyFolder } from './consumer.ts';

const PATIENT = { timeout: 60_000 };

export async function openBarePage() {
  const chromium = spawn(tool('chromium'), [
    ...['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync'],
    ...['--disable-background-networking', '--disable-component-update'],
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...['--remote-debugging-port=0', `--user-data-dir=${emptyFolder()}`],
  ]);
  process.once('exit', () => chromium.kill());
  chromium.stdout.resume();
  let logged = '';
  chromium.stderr.on('data', (chunk) => {
    logged += chunk;
  });
  const [, address] = await vi.waitUntil(() => logged.match(/(ws:\S+)\s/), PATIENT);
  const socket = new WebSocket(address);
  await once(socket, 'open');
  socket.on('message', (text) => {
    const reply = JSON.parse(text);
    socket.emit(`reply ${reply.id}`, reply);
  });
  let requests = 0;

  async function send(method, params, sessionId = undefined) {
    socket.send(JSON.stringify({ id: ++requests, method, params, sessionId }));
    const [{ result, error }] = await once(socket, `reply ${requests}`);
    if (error ?? result.exceptionDetails) throw new Error(JSON.stringify(error ?? result));
    return result;
  }

  const { targetId } = await send('Target.createTarget', { url: 'about:blank' });
  const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
  const { windowId } = await send('Browser.getWindowForTarget', { targetId });
  const evaluate = async (expression) =>
    (await send('Runtime.evaluate', { expression, returnByValue: true }, sessionId)).result.value;
  return {
    evaluate,
    until: (condition) => vi.waitUntil(() => evaluate(condition), PATIENT),
    setWindow: (windowState) =>
      send('Browser.setWindowBounds', { windowId, bounds: { windowState } }),
    async close() {
      socket.terminate();
      // Unlike 'exit', this waits for its helpers too, which share its stderr.
      if (chromium.kill()) await once(chromium, 'close');
    },
  };
}
