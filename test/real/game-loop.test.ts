import { describe, expect, it } from 'vitest';
import { BACK_ENDS, printed, runScript } from './run-node.ts';

describe.each(BACK_ENDS)('on the %s back end', (_, env) => {
  it('a loop keeps the process alive until it stops, and runs no step early', async () => {
    const source = `
      const start = now();
      let early = 0;
      const loop = new GameLoop({
        fixedStep: hz(200),
        fixedUpdate({ index, time }) {
          if (now().sub(start).lt(time)) early++;
          if (index === 50) loop.stop();
        },
      });
      loop.start();
      process.on('exit', () => console.log(String(loop.fixedTime), String(early)));`;
    expect(await runScript(source, env)).toEqual(printed('250 ms 0'));
  });

  it('an unlimited loop lets timers and I/O in', async () => {
    const source = `
      const loop = new GameLoop({ targetFps: Infinity, update({ index }) {
        if (index === 100) setTimeout(() => require('node:fs').stat('.', () => {
          loop.stop();
          console.log('stopped');
        }), 5);
      } });
      loop.start();`;
    expect(await runScript(source, env)).toEqual(printed('stopped'));
  });

  it('an error in a callback is uncaught, and leaves the loop stopped', async () => {
    const source = `
      const loop = new GameLoop({ update({ index }) { if (index === 3) throw new Error('broken'); } });
      process.on('uncaughtException', (error) => console.log(error.message, String(loop.running)));
      loop.start();`;
    expect(await runScript(source, env)).toEqual(printed('broken false'));
  });
});
