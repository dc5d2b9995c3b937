import { expect, it } from 'vitest';
import { printed, runNode, runScript } from './run-node.ts';

it('waits on the system clock, never early, and keeps the process alive until then', async () => {
  const outcome = await runScript(`
    const scaled = new ScaledClock({ scale: 0 });
    const start = now().add(ms(50));
    scaled.setScale(0.5, start);
    scaled.wakeAt(ms(50), () => console.log(now().sub(start).gte(ms(100))));
    scaled.wakeAt(seconds(3600), () => {}).unref();`);
  expect(outcome).toEqual(printed('true'));
});

it('is collected once it is dropped, while its base lives on', async () => {
  const source = `const { answerPing, every, ManualClock, ms, RemoteClock, ScaledClock, sleep, systemClock } = require('tickwright');
    const remote = new RemoteClock({ send: (ping) => remote.receive(answerPing(ping)) });
    const bases = [systemClock, new ManualClock(), remote];
    const useAndDrop = (base) => {
      const clock = new ScaledClock({ clock: base });
      clock.setScale(2, base.now().add(ms(60_000)));
      every(ms(1000), () => {}, { clock }).stop();
      clock.wakeAt(ms(1000), () => {}).cancel();
      return new WeakRef(clock);
    };
    const alive = setInterval(() => {}, 1000);
    remote.ready.then(async () => {
      const dropped = bases.map(useAndDrop);
      await sleep(ms(1));
      gc();
      console.log(dropped.filter((ref) => ref.deref()).length, 'of', bases.length);
      clearInterval(alive);
    });`;
  expect(await runNode(['--expose-gc', '-e', source])).toEqual(printed('0 of 3'));
});
