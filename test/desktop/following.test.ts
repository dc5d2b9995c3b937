import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { tool } from '../../scripts/tools/tool.ts';

const PATIENT = { timeout: 60_000 };
let browser;

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: tool('chromium'), args: ['--disable-gpu'] });
});
afterAll(() => browser?.close());

/** Starts an example as its npm script does, on a port of its own choice. */
async function serve(...args) {
  const server = spawn(process.execPath, ['--import', 'tsx', ...args], {
    env: { ...process.env, PORT: '0' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void server.kill());
  const [line] = await once(server.stdout, 'data');
  return { server, url: /http:\S+/.exec(line)[0] };
}

async function open(url) {
  const page = await browser.newPage({ viewport: { width: 900, height: 600 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  const number = async (selector) => Number.parseFloat(await page.textContent(selector));
  return { page, number };
}

it('plays the multiplayer example, and leads by more when the line gets worse', async () => {
  const { server, url } = await serve('examples/multiplayer/server.ts');
  const { page, number } = await open(url);
  await expect.poll(() => page.textContent('#state'), PATIENT).toBe('synced');
  const confirmedX = async () =>
    Number(/at (\d+)/.exec(await page.getAttribute('#arena', 'aria-label'))?.[1]);
  await expect.poll(confirmedX, PATIENT).toBe(480);
  await page.keyboard.down('d');
  await expect.poll(confirmedX, PATIENT).toBeGreaterThan(600);
  expect(await number('#ahead')).toBeGreaterThan(20);
  expect(Math.abs(await number('#error'))).toBeLessThan((await number('#rtt')) / 2);

  await page.getByLabel('Delay').fill('150');
  await expect.poll(() => number('#rtt'), PATIENT).toBeGreaterThan(300);
  await expect.poll(() => number('#ahead'), PATIENT).toBeGreaterThan(150);
  server.kill();
  await expect.poll(() => page.textContent('#state'), PATIENT).toBe('offline');
});

it("pauses a worker's physics on the same step as its page, and goes on", async () => {
  const { page, number } = await open(
    (await serve('examples/serve-page.ts', 'physics-worker')).url,
  );
  await expect.poll(() => number('#worker'), PATIENT).toBeGreaterThan(30);
  await page.getByLabel('Speed').fill('0');
  await page.waitForTimeout(300);
  const paused = await number('#page');
  await page.waitForTimeout(300);
  expect(await number('#page')).toBe(paused);
  // On a busy machine the worker may hear of the pause a few steps late.
  await expect
    .poll(async () => Math.abs((await number('#worker')) - paused), PATIENT)
    .toBeLessThan(15);
  await page.getByLabel('Speed').fill('0.25');
  await expect.poll(() => number('#worker'), PATIENT).toBeGreaterThan(paused + 20);
});

/** A page, and the package as a script that defines `tickwright`. */
async function openWithPackage() {
  const { page } = await open('data:text/html,<button>Allow audio</button>');
  const { outputFiles } = buildSync({
    stdin: { contents: "export * from 'tickwright'", resolveDir: '.' },
    bundle: true,
    write: false,
    globalName: 'tickwright',
    tsconfigRaw: {},
  });
  await page.addScriptTag({ content: outputFiles[0].text });
  return { page, source: outputFiles[0].text };
}

it('follows a page from its worker over a MessagePort, within the error bound', async () => {
  const { page, source } = await openWithPackage();
  const inWorker = `${source}
    onmessage = async ({ ports: [port] }) => {
      const page = new tickwright.RemoteClock({ send: (ping) => port.postMessage(ping) });
      port.onmessage = ({ data }) => page.receive(data);
      await page.ready;
      postMessage({ ...page.status(), zeroMs: performance.timeOrigin });
    };`;
  const { offsetMs, errorBoundMs, trueOffsetMs } = await page.evaluate(`(async () => {
    await tickwright.sleep(tickwright.ms(200));
    const worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(inWorker)}])));
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => port1.postMessage(tickwright.answerPing(data));
    worker.postMessage(null, [port2]);
    const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
    return { ...data, trueOffsetMs: data.zeroMs - performance.timeOrigin };
  })()`);
  expect(trueOffsetMs).toBeGreaterThan(150);
  // The two zeros are rounded too.
  expect(Math.abs(offsetMs - trueOffsetMs)).toBeLessThan(errorBoundMs + 1);
});
