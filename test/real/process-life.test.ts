import { describe, expect, it } from 'vitest';
import { BACK_ENDS, printed, runScript } from './run-node.ts';

describe.each(BACK_ENDS)('on the %s back end', (_, env) => {
  it.each([
    'now()',
    'every(hz(1000), () => {}).stop()',
    'every(hz(1000), () => {}).unref()',
    'for (const _ of [1, 2]) every(hz(1000), () => sleepSync(ms(3)), { ref: false }); sleep(ms(30))',
    'sleep(seconds(3600), { ref: false })',
    'sleep(seconds(3600), { signal: AbortSignal.timeout(0) }).catch(() => {}); sleep(ms(20))',
    "sleep(seconds(3600), { clock: openClock('hrtime'), ref: false })",
    "const clock = openClock('date'); sleep(seconds(3600), { clock }); clock.close()",
    'requestTimerResolution(ms(1))',
  ])('exits after %s', async (source) => {
    expect(await runScript(source, env)).toEqual(printed());
  });

  it.each(['systemClock', "openClock('date')"])('stays for a sleep on %s', async (clock) => {
    const source = `sleep(ms(100), { clock: ${clock} }).then(() => console.log('woke'))`;
    expect(await runScript(source, env)).toEqual(printed('woke'));
  });

  it('exits from inside a tick', async () => {
    const source = 'every(hz(1000), () => {}); every(hz(1000), () => process.exit(7))';
    expect(await runScript(source, env)).toEqual({ ...printed(), status: 7 });
  });

  it.each(['', 'async'])('dies of an error in a %s callback, as with setInterval', async (kind) => {
    const run = await runScript(`every(ms(1), ${kind} () => { throw new Error('broken') })`, env);
    expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining('Error: broken') });
  });

  it('reports errors as uncaught, starves no other callback, and keeps ticking', async () => {
    const source = `
      process.on('uncaughtException', (error) => console.log('caught', error));
      const options = { start: now(), missed: 'burst' };
      const failing = every(ms(5), ({ index }) => { if (index === 2) failing.stop(); throw index }, options);
      const healthy = every(ms(5), ({ index }) => { if (index === 2) healthy.stop(); console.log('ran', index) }, options);`;
    expect(await runScript(source, env)).toEqual(printed('caught 1', 'ran 1', 'caught 2', 'ran 2'));
  });

  it('lets I/O in between passes, even when each next wait is overdue', async () => {
    const source = `
      let waits = 0;
      let read = false;
      (async () => {
        await sleep(ms(1));
        require('node:fs').stat('.', () => { read = true });
        for (; !read && waits < 900; waits++) { const next = sleep(ms(0.2)); sleepSync(ms(1)); await next }
        console.log(read);
      })();`;
    expect(await runScript(source, env)).toEqual(printed('true'));
  });

  it('is idle during a long sleep', async () => {
    const source = `
      let turns = 0;
      require('node:async_hooks').createHook({ before: () => turns++ }).enable();
      sleep(seconds(8), { ref: false });
      setTimeout(() => console.log(turns), 1500);`;
    expect(await runScript(source, env)).toEqual(printed('1'));
  });
});
