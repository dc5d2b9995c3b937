import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { tool } from '../../scripts/tools/tool.ts';
import { expectPlantedHitches } from '../real/planted-hitches.ts';

// Node 18 has no global PerformanceObserver.
it.each(['node-18', 'node-26'])('names the cause of each hitch planted in %s', async (name) => {
  await expectPlantedHitches(tool(name));
});

describe('in Chromium', () => {
  const GAME = `
    import { GameLoop, Profiler, Recorder } from 'tickwright/browser';
    const profiler = new Profiler();
    const draw = profiler.section('draw');
    window.loop = new GameLoop({
      render({ index }) {
        draw.begin();
        if (index === 20) for (const untilMs = performance.now() + 300; performance.now() < untilMs; );
        draw.end();
      },
    });
    window.recorder = new Recorder({ loop, profiler });
    loop.start();`;
  let browser;
  let page;

  const play = async (frames) => {
    const until = await page.evaluate(`loop.frameIndex + ${frames}`);
    await page.waitForFunction(`loop.frameIndex >= ${until}`);
  };

  beforeAll(async () => {
    // Not the repository's settings, which lead to src/.
    const settings = { tsconfigRaw: {}, bundle: true, write: false };
    const { outputFiles } = await build({
      ...settings,
      stdin: { contents: GAME, resolveDir: '.' },
    });
    browser = await chromium.launch({ executablePath: tool('chromium'), args: ['--disable-gpu'] });
    page = await browser.newPage();
    await page.addScriptTag({ content: outputFiles[0].text });
    await play(40);
  });
  afterAll(() => browser?.close());

  it('names the slow section', async () => {
    const hitches = await page.evaluate('JSON.parse(JSON.stringify(recorder.hitches()))');
    expect(hitches).toContainEqual(
      expect.objectContaining({ index: 20, cause: 'work', section: 'draw' }),
    );
  });
});
