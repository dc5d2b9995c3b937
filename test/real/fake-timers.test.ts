import { createRequire } from 'node:module';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { BACK_ENDS } from './run-node.ts';

const require = createRequire(import.meta.url);

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe.each(BACK_ENDS)('on the %s back end', (name, env) => {
  it('waits go on in real time under fake timers, and set none of them', async () => {
    vi.stubEnv('TICKWRIGHT_NATIVE', env.TICKWRIGHT_NATIVE);
    delete require.cache[require.resolve('tickwright')];
    const { diagnostics, ms, now, sleep } = require('tickwright');
    expect(diagnostics().native).toBe(name === 'native');
    vi.useFakeTimers();
    const start = now();
    const sleeping = sleep(ms(20));
    expect(vi.getTimerCount()).toBe(0);
    vi.advanceTimersByTime(3_600_000);
    await sleeping;
    expect(now().sub(start).toMilliseconds()).toSatisfy(
      (passed) => passed >= 20 && passed < 3_600_000,
    );
  });
});
