import { createServer } from 'node:http';
import { chromium } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { PAGE_BUNDLERS } from '../../scripts/tools/page-bundlers.ts';
import { tool } from '../../scripts/tools/tool.ts';

const PAGES = {
  '/': '',
  '/outer.js': `new Worker('/inner.js', { type: 'module' }).onmessage = ({ data }) => postMessage(data)`,
  '/inner.js': `
    import { GameLoop } from '/tickwright.js';
    let refusal = null;
    try { requestAnimationFrame(() => {}); } catch ({ name }) { refusal = name; }
    const loop = new GameLoop({ fixedUpdate({ index }) {
      if (index < 5) return;
      postMessage({ refusal, onClock: loop.screen === null });
      loop.stop();
    } });
    try { loop.start(); } catch ({ message }) { postMessage(message); }`,
};

it("runs a loop on the clock in a worker's worker, whose requestAnimationFrame throws", async () => {
  const bodies = {
    ...PAGES,
    '/tickwright.js': await PAGE_BUNDLERS.esbuild('{ GameLoop }', { minify: false }),
  };
  const server = createServer(({ url }, response) => {
    response.setHeader('content-type', url === '/' ? 'text/html' : 'text/javascript');
    response.end(bodies[url]);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  const browser = await chromium.launch({
    executablePath: tool('chromium'),
    args: ['--disable-gpu'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as any).port}/`);
  const outcome = await page.evaluate(
    `new Promise((resolve) => { new Worker('/outer.js').onmessage = ({ data }) => resolve(data) })`,
  );
  expect(outcome).toEqual({ refusal: 'NotSupportedError', onClock: true });
});
