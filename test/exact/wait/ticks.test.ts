import { expect, it } from 'vitest';
import { hz, ManualClock, ms, seconds, sleep, ticks } from '../../../src/index.ts';

async function follow(iterable, body) {
  for await (const tick of iterable) if ((await body(tick)) === 'leave') break;
}

it('yields each beat', async () => {
  const clock = new ManualClock();
  const indices = [];
  follow(ticks(hz(30), { clock }), ({ index }) => indices.push(index));
  await clock.advanceAsync(seconds(1));
  expect(indices).toEqual(Array.from({ length: 30 }, (_, index) => index + 1));
});

it('misses beats in a slow body, and ends when it is left', async () => {
  const clock = new ManualClock();
  const seen = [];
  const following = follow(ticks(ms(10), { clock }), async ({ index, skipped }) => {
    await sleep(ms(25), { clock });
    return seen.push([index, skipped]) === 3 && 'leave';
  });
  await clock.advanceAsync(ms(500));
  await following;
  expect(seen).toEqual([
    [1, 0],
    [3, 1],
    [6, 2],
  ]);
});

it.each(['the wait', 'the body'])('rejects with the reason of an abort during %s', async (when) => {
  const clock = new ManualClock();
  const controller = new AbortController();
  const abort = () => controller.abort('enough');
  if (when === 'the wait') clock.wakeAt(ms(5), abort);
  const outcome = follow(ticks(ms(10), { clock, signal: controller.signal }), abort).catch(String);
  await clock.advanceAsync(ms(10));
  expect(await outcome).toBe('enough');
});

it('throws bad arguments at the call', () => {
  expect(() => ticks(30)).toThrow(TypeError);
});
