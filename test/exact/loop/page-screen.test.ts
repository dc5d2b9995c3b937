import { afterEach, expect, it, vi } from 'vitest';
import { GameLoop, ManualClock, ms, nowMs, seconds } from '../../../src/index.ts';

afterEach(() => vi.unstubAllGlobals());

/** As strict about `this` as a page is. */
function stubPage() {
  const requests = new Set<(timestampMs: number) => void>();
  const strict = (action) =>
    function (this: unknown, argument) {
      if (this !== undefined && this !== globalThis) throw new TypeError('Illegal invocation');
      action(argument);
      return argument;
    };
  vi.stubGlobal('requestAnimationFrame', strict(requests.add.bind(requests)));
  vi.stubGlobal('cancelAnimationFrame', strict(requests.delete.bind(requests)));
  const refresh = (timestampMs) => {
    const callbacks = [...requests];
    requests.clear();
    for (const callback of callbacks) callback(timestampMs);
  };
  return { requests, refresh };
}

it('has no screen where there is no requestAnimationFrame, or when given a clock', () => {
  expect(new GameLoop().screen).toBeNull();
  stubPage();
  expect(new GameLoop({ clock: new ManualClock() }).screen).toBeNull();
  expect(new GameLoop({ screen: null }).screen).toBeNull();
});

it('runs on requestAnimationFrame and its timestamps', () => {
  const { requests, refresh } = stubPage();
  const deltas: unknown[] = [];
  const loop = new GameLoop({ update: (frame) => void deltas.push(frame.delta) });
  loop.start();
  const startMs = Math.ceil(nowMs());
  for (const offsetMs of [0, 16, 33]) refresh(startMs + offsetMs);
  loop.stop();
  expect(deltas.slice(2)).toEqual([ms(16), ms(17)]);
  expect(requests.size).toBe(0);
});

it('takes the two functions of the page as a screen, and keeps to a clock of its own', () => {
  const { requests, refresh } = stubPage();
  const clock = new ManualClock();
  const screen = { request: requestAnimationFrame, cancel: cancelAnimationFrame };
  const loop = new GameLoop({ clock, screen });
  loop.start();
  clock.advance(ms(5));
  refresh(1234);
  loop.stop();
  expect(loop.gameTime).toEqual(ms(5));
  expect(requests.size).toBe(0);
});

it('measures the screen from the timestamps of a host', () => {
  stubPage();
  const loop = new GameLoop();
  for (let frame = 0; frame < 20; frame++) loop.frame({ at: ms(8 * frame) });
  expect(loop.refreshRate).toBe(125);
});

it.each([-3_600_000, 3_600_000])(
  'never subtracts the clock from timestamps %d ms off',
  (offsetMs) => {
    const { refresh } = stubPage();
    const late = new Set();
    using loop = new GameLoop({ targetFps: 60, onFrameEnd: (frame) => void late.add(frame.late) });
    const { screen } = loop;
    loop.start();
    for (let turn = 0; turn < 3; turn++) {
      const before = loop.frameIndex;
      for (let count = 0; count < 10; count++) refresh(offsetMs + (10 * turn + count) * 17);
      expect(loop.frameIndex - before).toBeGreaterThanOrEqual(9);
      loop.screen = null;
      loop.frame();
      loop.screen = screen;
    }
    expect(loop.realTime.lt(seconds(60))).toBe(true);
    expect([...late]).toEqual([null]);
  },
);

it('leaves time spent hidden out of its statistics', () => {
  const { refresh } = stubPage();
  const document = new EventTarget();
  vi.stubGlobal('document', document);
  using loop = new GameLoop();
  loop.start();
  refresh(0);
  loop.stats.reset();
  refresh(10);
  document.dispatchEvent(new Event('visibilitychange'));
  refresh(60_000);
  refresh(60_010);
  expect([loop.stats.averageFps, loop.stats.summary().frames]).toEqual([100, 2]);
  expect(loop.realTime.gt(seconds(60))).toBe(true);
});

it('runs on the clock if requestAnimationFrame throws, unless it was asked for', async () => {
  stubPage();
  vi.stubGlobal('requestAnimationFrame', () => {
    throw new Error('not supported');
  });
  const screen = { request: requestAnimationFrame, cancel: cancelAnimationFrame };
  expect(() => new GameLoop({ screen }).start()).toThrow('not supported');
  using loop = new GameLoop();
  loop.start();
  await vi.waitUntil(() => loop.stepIndex > 0, 5000);
  expect([loop.screen, loop.running]).toEqual([null, true]);
});
