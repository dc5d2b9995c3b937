// The tests that test-runners.test.ts has each runner run. `fakes` says when fake timers come on.

exports.describeWaits = ({ test, expect, runner }, tickwright, { fakes, native }) => {
  const { diagnostics, every, hz, ManualClock, ms, now, nowMs, sleep } = tickwright;
  if (fakes === 'after') runner.useFakeTimers();

  test('runs on the expected back end, with fake timers as asked', () => {
    expect(diagnostics().native).toBe(native);
    expect('clock' in setTimeout).toBe(fakes !== 'never');
  });

  test('advanceAsync runs a chain of sleeps', async () => {
    const clock = new ManualClock();
    const times = [];
    const chain = (async () => {
      for (let count = 0; count < 3; count++) {
        await sleep(ms(10), { clock });
        times.push(clock.now().toMilliseconds());
      }
    })();
    await clock.advanceAsync(ms(30));
    await chain;
    expect(times).toEqual([10, 20, 30]);
  });

  test('a real sleep takes real time', async () => {
    const start = now();
    const sleeping = sleep(ms(20));
    if (fakes !== 'never') {
      expect(runner.getTimerCount()).toBe(0);
      runner.advanceTimersByTime(3_600_000);
    }
    await sleeping;
    expect(now().sub(start).toMilliseconds()).toBeGreaterThanOrEqual(20);
    expect(nowMs()).toBeLessThan(3_600_000);
  });

  test('real tickers that share a beat all run', async () => {
    const start = now();
    const tickers = [1, 2, 3].map(() => {
      const ticker = every(hz(200), ({ index }) => index >= 3 && ticker.stop(), { start });
      return ticker.done;
    });
    await Promise.all(tickers);
    expect(now().sub(start).toMilliseconds()).toBeGreaterThanOrEqual(15);
  });
};
