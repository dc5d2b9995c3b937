import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { tool } from '../../scripts/tools/tool.ts';

export const PATIENT = { timeout: 60_000 };

export const STRICT_POLICY =
  "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";

/** Source for a page: keeps the thread busy. */
export const COMPUTE = `function compute(spanMs) {
  for (const untilMs = performance.now() + spanMs; performance.now() < untilMs; );
}`;

/** With the built package: not the repository's settings, which lead to src/. */
export function bundle(contents, settings = {}) {
  const stdin = { contents, resolveDir: '.', loader: 'ts' };
  const [file] = buildSync({
    stdin,
    tsconfigRaw: {},
    bundle: true,
    write: false,
    ...settings,
  }).outputFiles;
  return file.text;
}

/**
 * Keeps a Chromium for the tests of a file. Its games run under a strict content security policy,
 * and an error or a violation in one fails the test.
 */
export function useChromium() {
  let browser;
  const errors = [];
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: tool('chromium'), args: ['--disable-gpu'] });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(errors.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  const newPage = (options) => browser.newPage(options);
  async function openGame(source, options) {
    const page = await newPage(options);
    page.on('pageerror', (error) => errors.push(error));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    // The routes answer, so nothing goes to the network.
    await page.route('http://localhost/', (route) =>
      route.fulfill({
        contentType: 'text/html; charset=utf-8',
        headers: { 'content-security-policy': STRICT_POLICY },
        body: `<!doctype html><meta name="viewport" content="width=device-width">
          <body><script src="js/game.js?token=secret"></script>`,
      }),
    );
    await page.route('http://localhost/js/*', (route) =>
      route.fulfill({ contentType: 'text/javascript', body: bundle(source) }),
    );
    await page.goto('http://localhost/');
    return page;
  }
  return { newPage, openGame };
}
