import { getEventListeners } from 'node:events';
import { expect, it } from 'vitest';
import { GameTime, ManualClock, ms, seconds, sleep, sleepUntil } from '../../../src/index.ts';

it('wakes at the deadline, and not a tick before', async () => {
  const clock = new ManualClock();
  clock.advance(ms(5));
  const woken = Promise.all(
    [sleep(ms(10), { clock }), sleepUntil(ms(10), { clock }), sleep(ms(-3), { clock })].map(
      (wait) => wait.then(() => clock.now()),
    ),
  );
  await clock.advanceAsync(ms(20));
  expect(await woken).toEqual([ms(15), ms(10), ms(5)]);
});

it('a loop of sleeps wakes 100 times in a second', async () => {
  const clock = new ManualClock();
  let wakes = 0;
  (async () => {
    for (;;) {
      await sleep(ms(10), { clock });
      wakes++;
    }
  })();
  await clock.advanceAsync(seconds(1));
  expect(wakes).toBe(100);
});

it('saturates a deadline, and rejects with the reason of an abort', async () => {
  const clock = new ManualClock();
  clock.advance(seconds(1));
  const controller = new AbortController();
  const waiting = sleep(GameTime.MAX_VALUE, { clock, signal: controller.signal });
  await clock.advanceAsync(seconds(200 * 365 * 86_400));
  controller.abort('enough');
  await expect(waiting).rejects.toBe('enough');
  await expect(sleep(ms(1), { clock, signal: controller.signal })).rejects.toBe('enough');
});

it('puts one listener on a signal however many wait, and takes it off again', () => {
  const clock = new ManualClock();
  const { signal } = new AbortController();
  for (let count = 0; count < 50; count++) sleep(ms(count), { clock, signal });
  expect(getEventListeners(signal, 'abort')).toHaveLength(1);
  clock.advance(ms(50));
  expect(getEventListeners(signal, 'abort')).toHaveLength(0);
});

it.each([
  [{ clock: {} }, 'clock must be a Clock'],
  [{ signal: new AbortController() }, 'signal must be an AbortSignal'],
  [{ precision: 'high' }, 'precision must be one of eco, balanced, exact'],
  [{ ref: 0 }, 'ref must be true or false'],
  [new ManualClock(), 'options must be an object of settings'],
  [null, 'options must be an object of settings'],
])('throws at the call for options %#', (options, message) => {
  expect(() => sleep(ms(1), options)).toThrow(message);
});
