import { describe, expect, it } from 'vitest';
import { BACK_ENDS, printed, runNode, runScript } from './run-node.ts';

describe.each(BACK_ENDS)('probing on the %s back end', (_, env) => {
  const run = (body) => runScript(`(async () => { ${body} })()`, env);

  it('calls a ManualClock stuck, without waiting on it or holding up the event loop', async () => {
    const outcome = await run(`
      const clock = new ManualClock();
      clock.wakeAt = () => console.log('waited');
      let turns = 0;
      setInterval(() => turns++, 1).unref();
      const { name, verdict, resolutionNs } = await probe(clock, { duration: ms(10) });
      console.log(name, verdict, resolutionNs, turns > 5);`);
    expect(outcome).toEqual(printed('clock stuck null true'));
  });

  it('finds the faults of any Clock, and none in the default one', async () => {
    const outcome = await run(`
      const fast = { now: () => now().mul(2), wakeAt() {} };
      let reads = 0;
      const shaky = { now: () => now().sub(seconds(++reads % 10 ? 0 : 5)), wakeAt() {} };
      const duration = ms(100);
      console.log((await probe(systemClock, { duration })).verdict);
      console.log((await probe(fast, { duration })).reasons.join().includes('100% faster'));
      console.log((await probe(shaky, { duration })).backwardSteps > 0);`);
    expect(outcome).toEqual(printed('good', true, true));
  });

  it('calls a Clock unsafe that goes back once in 100,000 reads', async () => {
    const outcome = await run(`
      let reads = 0;
      const rare = { now: () => now().sub(seconds(++reads % 100000 === 5000 ? 5 : 0)), wakeAt() {} };
      const { verdict, backwardSteps } = await probe(rare, { duration: ms(200) });
      console.log(verdict, backwardSteps === Math.floor((reads + 95000) / 100000));`);
    expect(outcome).toEqual(printed('unsafe true'));
  });

  it('reads an opened source by its own counter, and leaves it open', async () => {
    const outcome = await run(`
      const clock = openClock('date');
      const { name, nominalResolutionNs, wallClock } = await probe(clock, { duration: ms(10) });
      console.log(name, nominalResolutionNs, wallClock, clock.raw() > 0n);`);
    expect(outcome).toEqual(printed('date 1000000 true true'));
  });

  it('ends a comparison of an hour when it is aborted, and holds nothing', async () => {
    const outcome = await run(`
      const stopper = new AbortController();
      setTimeout(() => stopper.abort('enough'), 300);
      await compareSources({ duration: seconds(3600), signal: stopper.signal }).catch(console.log);
      console.log(diagnostics().timerResolutionHolders);`);
    expect(outcome).toEqual(printed('enough', 0));
  });

  it('gives a report that survives JSON, in the order asked for', async () => {
    const outcome = await run(`
      const sources = ['date', 'hrtime', 'date'];
      const report = await compareSources({ sources, duration: ms(10) });
      assert.deepStrictEqual(JSON.parse(JSON.stringify(report)), report);
      console.log(report.sources.map(({ name }) => name).join(), report.recommended);`);
    expect(outcome).toEqual(printed('date,hrtime hrtime'));
  });
});

it.each([
  ['from the browser entry', 'tickwright/browser', []],
  [
    'where code cannot be made from strings',
    'tickwright',
    ['--disallow-code-generation-from-strings'],
  ],
])('probes %s', async (_, entry, flags) => {
  const source = `const { probe, ms } = require('${entry}');
    probe('performance', { duration: ms(50) }).then(({ verdict }) => console.log(verdict));`;
  expect(await runNode([...flags, '-e', source])).toEqual(printed('good'));
});
