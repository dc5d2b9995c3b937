import fc from 'fast-check';
import { expect, it } from 'vitest';
import { GameTime, ms, seconds } from '../../../src/index.ts';
import { simulate } from './simulated-host.ts';

const PRECISIONS = ['eco', 'balanced', 'exact'];

it.each(PRECISIONS)('%s runs once, not early, when the host wakes 0.4 ms early', (precision) => {
  const { world, clock } = simulate({ alarmDelayMs: () => -0.4 });
  const runs = [];
  clock.wakeAt(ms(100), () => runs.push(clock.now()), { precision });
  world.advance(ms(200));
  expect(runs).toHaveLength(1);
  expect(runs[0].gte(ms(100)) && runs[0].lt(ms(100.01))).toBe(true);
});

it('runs each wait once, in order and never early, on any host', () => {
  const waits = fc.array(fc.tuple(fc.nat(40), fc.constantFrom(...PRECISIONS), fc.boolean()), {
    size: 'medium',
  });
  const delays = fc.array(fc.integer({ min: -1000, max: 5000 }), { minLength: 1 });
  const property = fc.property(
    waits,
    delays,
    fc.constantFrom(0, 0.1, 16),
    (plan, delaysUs, stepMs) => {
      let alarms = 0;
      const alarmDelayMs = () => delaysUs[alarms++ % delaysUs.length] / 1000;
      const { world, clock, alarm } = simulate({ alarmDelayMs, stepMs });
      const ran = [];
      const set = plan.map(([quarters, precision, cancelled], id) => {
        const deadline = ms(quarters / 4);
        const run = () => ran.push(clock.now().gte(deadline) ? id : 'early');
        return { id, quarters, cancelled, wakeup: clock.wakeAt(deadline, run, { precision }) };
      });
      for (const { cancelled, wakeup } of set) if (cancelled) wakeup.cancel();
      world.advance(ms(100));
      const kept = set
        .filter(({ cancelled }) => !cancelled)
        .sort((a, b) => a.quarters - b.quarters);
      expect(ran).toEqual(kept.map(({ id }) => id));
      expect(alarm).toMatchObject({ armed: false, alive: false });
    },
  );
  fc.assert(property, { numRuns: 100 });
});

it('makes one alarm, at the first wait', () => {
  const { clock, alarm } = simulate();
  expect(alarm.created).toBe(0);
  for (const precision of PRECISIONS) clock.wakeAt(ms(1), () => {}, { precision });
  expect(alarm.created).toBe(1);
});

it("keeps the process alive while any wait is ref'd, and disarms after the last", () => {
  const { clock, alarm } = simulate();
  const [first, second] = [1, 2].map((time) => clock.wakeAt(ms(time), () => {}));
  first.unref();
  first.unref();
  expect(alarm.alive).toBe(true);
  second.cancel();
  second.ref();
  expect(alarm).toMatchObject({ alive: false, armed: true });
  first.ref();
  expect(alarm.alive).toBe(true);
  first.cancel();
  expect(alarm).toMatchObject({ alive: false, armed: false });
});

it('lets a callback cancel one that is due with it, and throw without starving the next', () => {
  const { world, clock, errors } = simulate();
  const ran = [];
  clock.wakeAt(ms(5), () => {
    second.cancel();
    throw 'failed';
  });
  const second = clock.wakeAt(ms(5), () => ran.push(2));
  clock.wakeAt(ms(5), () => ran.push(3));
  world.advance(ms(10));
  expect([ran, errors]).toEqual([[3], ['failed']]);
});

it('neither spins nor polls during a long wait', () => {
  const { world, clock, spent } = simulate();
  clock.wakeAt(GameTime.MAX_VALUE, () => {});
  world.advance(seconds(60));
  expect(spent.alarms).toBeLessThanOrEqual(12);
  expect(spent.spinMs + spent.napMs).toBe(0);
});

it.each(PRECISIONS)('%s backs off from a clock that stands still', (precision) => {
  const { world, clock, spent } = simulate({ stepMs: 1e9 });
  clock.wakeAt(ms(0.001), () => {}, { precision });
  world.advance(seconds(1));
  expect(spent.alarms).toBeLessThanOrEqual(1000);
  expect(spent.spinMs + spent.readMs).toBeLessThan(50);
});

it('runs a recurring wait once for its latest setting, also if that is made as it falls due', () => {
  const { world, clock, scheduler, alarm } = simulate();
  const runs = [];
  const wait = scheduler.createWait(() => runs.push(clock.now().toWholeMilliseconds()), 'balanced');
  expect(alarm.alive).toBe(false);
  clock.wakeAt(ms(10), () => wait.set(ms(30).ticks));
  for (const time of [5, 20, 10]) wait.set(ms(time).ticks);
  world.advance(ms(50));
  expect(runs).toEqual([30n]);
  expect(alarm).toMatchObject({ alive: false, armed: false });

  wait.unref();
  wait.set(ms(60).ticks);
  expect(alarm).toMatchObject({ alive: false, armed: true });
  world.advance(ms(50));
  expect(runs).toEqual([30n, 60n]);
});
