import { describe, expect, it } from 'vitest';
import { BACK_ENDS, printed, runNode, runScript } from './run-node.ts';

describe.each(BACK_ENDS)('on the %s back end', (_, env) => {
  it.each([
    ['a callback stops it and closes the clock', 'loop.stop(); clock.close()'],
    ['a callback closes the clock', 'clock.close()'],
    ['the clock is closed between frames', 'setImmediate(() => clock.close())'],
  ])('a loop ends without an error when %s', async (_, action) => {
    const source = `
      for (const options of [(clock) => ({ clock }), (clock) => ({ follow: { clock } })]) {
        const clock = openClock('hrtime');
        const loop = new GameLoop({ ...options(clock), update({ index }) { if (index === 3) { ${action} } } });
        loop.start();
        process.on('exit', () => console.log(String(loop.running)));
      }`;
    expect(await runScript(source, env)).toEqual(printed('false', 'false'));
  });
});

it('a loop goes on when its wall clock is set back by an hour', async () => {
  const source = `
    const realNow = Date.now;
    let offsetMs = 0;
    Date.now = () => realNow() + offsetMs;
    const { GameLoop, openClock } = require('tickwright');
    const loop = new GameLoop({ clock: openClock('date'), update({ index }) {
      if (index === 3) setImmediate(() => { offsetMs = -3_600_000; });
      if (index === 10) loop.stop();
    } });
    loop.start();
    process.on('exit', () => console.log(String(loop.frameIndex)));`;
  expect(await runNode(['-e', source])).toEqual(printed('10'));
});
