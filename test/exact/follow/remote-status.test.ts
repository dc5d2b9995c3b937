import { describe, expect, it, vi } from 'vitest';
import { jittery } from '../../../bench/follow/networks.ts';
import { MachineClock } from '../../../bench/follow/simulation.ts';
import { answerPing, GameTime, ManualClock, ms, RemoteClock, seconds } from '../../../src/index.ts';
import { following } from './rig.ts';

describe('timeout', () => {
  it('closes a clock that is not ready by then, and says why', async () => {
    const clock = new ManualClock();
    const send = vi.fn(() => {
      throw new Error('the socket is shut');
    });
    const remote = new RemoteClock({ clock, send, timeout: seconds(1) });
    clock.advance(ms(999));
    expect(await Promise.race([remote.ready, 'pending'])).toBe('pending');
    clock.advance(ms(1));
    await expect(remote.ready).rejects.toMatchObject({
      name: 'TimeoutError',
      message: expect.stringMatching(/no pong has come yet, and send failed: the socket is shut/),
    });
    send.mockClear();
    clock.advance(seconds(10));
    expect(send).not.toHaveBeenCalled();
    expect(remote.status()).toMatchObject({
      state: 'syncing',
      reason: expect.stringContaining('not ready after'),
    });
  });

  it.each([seconds(1), GameTime.MAX_VALUE])('of %s leaves a clock that got ready', (timeout) => {
    const { remote, run } = following(jittery(20, 1), { timeout });
    run(10_000);
    expect(remote.status()).toMatchObject({ state: 'synced', reason: null });
  });

  it('gives way to a signal that has aborted', async () => {
    const options = { timeout: seconds(1), signal: AbortSignal.abort('early') };
    await expect(following(jittery(20, 1), options).remote.ready).rejects.toBe('early');
  });
});

describe('reason', () => {
  const is = (state, words) => ({ state, reason: expect.stringContaining(words) });

  it('says that a clock was closed after ready, and by what', () => {
    const controller = new AbortController();
    const { remote, run } = following(jittery(20, 1), { signal: controller.signal });
    run(1000);
    controller.abort(new Error('the match is over'));
    expect(remote.status()).toMatchObject(is('stale', 'the match is over'));
  });

  it('says for how long no pong has come', () => {
    const { simulation, remote, run } = following(jittery(1, 0), { interval: ms(100) });
    run(1000);
    simulation.delay = () => null;
    run(7000);
    expect(remote.status()).toMatchObject(is('stale', 'no pong has come for 7 s'));
  });

  it.each([
    ['syncing', 0],
    ['stale', 20],
  ])('is %s while two processes answer in turn, from %d s on', (state, fromSeconds) => {
    const clock = new ManualClock();
    const workers = [new MachineClock(clock, 1e6, 0), new MachineClock(clock, 1e6 + 30, 0)];
    let [pings, count] = [0, 1];
    const send = (ping) => remote.receive(answerPing(ping, { clock: workers[pings++ % count] }));
    const remote = new RemoteClock({ clock, send });
    clock.advance(seconds(fromSeconds));
    count = 2;
    clock.advance(seconds(10));
    expect(remote.status()).toMatchObject(is(state, 'more than one clock'));
    count = 1;
    clock.advance(seconds(30));
    expect(remote.status()).toMatchObject({ state: 'synced', reason: null });
  });

  it.each([
    ['syncing', 0],
    ['stale', 20_000],
  ])("is %s while the server's clock is frozen, from %d ms on", (state, fromMs) => {
    const { simulation, remote, run, sample } = following(jittery(2, 1));
    run(fromMs);
    simulation.server.shiftRate(-1e6);
    run(10_000);
    for (const status of sample(30_000, () => remote.status())) {
      expect(status).toMatchObject(is(state, 'stands still'));
    }
  });
});
