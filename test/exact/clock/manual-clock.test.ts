import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { GameTime, ManualClock, ms } from '../../../src/index.ts';

function logging() {
  const clock = new ManualClock();
  const log = [];
  const at = (time, name = time) =>
    clock.wakeAt(ms(time), () => log.push([name, clock.now().toMilliseconds()]));
  return { clock, log, at };
}

const fail = (message) => () => {
  throw new Error(message);
};

it('stops at each deadline on the way', () => {
  const { clock, log, at } = logging();
  for (const time of [30, 10, 51]) at(time);
  clock.advance(ms(50));
  expect(log).toEqual([
    [10, 10],
    [30, 30],
  ]);
  expect(clock.now()).toEqual(ms(50));
});

it('jumps at once, either way, and then runs what is due', () => {
  const { clock, log, at } = logging();
  at(10);
  clock.jump(ms(-5));
  expect([clock.now(), log]).toEqual([ms(-5), []]);
  clock.jump(ms(55));
  expect(log).toEqual([[10, 50]]);
});

it('only moves the time when a callback jumps', () => {
  const { clock, log, at } = logging();
  clock.wakeAt(ms(10), () => {
    clock.jump(ms(100));
    log.push('worked');
  });
  at(20);
  clock.advance(ms(50));
  expect(log).toEqual(['worked', [20, 110]]);
  expect(clock.now()).toEqual(ms(110));
});

it('runs a deadline that has passed at the next move, not at once', () => {
  const { clock, log, at } = logging();
  at(-5);
  expect(log).toEqual([]);
  clock.advance(GameTime.ZERO);
  expect(log).toEqual([[-5, 0]]);
});

it.each(['advance', 'jump', 'advanceAsync'])(
  '%s runs all that is due, then throws the first error',
  async (move) => {
    const { clock, log, at } = logging();
    clock.wakeAt(ms(1), fail('first'));
    clock.wakeAt(ms(2), fail('second'));
    at(5);
    await expect(async () => clock[move](ms(5))).rejects.toThrow('first');
    expect(log).toEqual([[5, 5]]);
    await clock[move](ms(1));
    expect(clock.now()).toEqual(ms(6));
  },
);

it('refuses a callback that re-arms itself without any time passing', () => {
  const clock = new ManualClock();
  const again = () => clock.wakeAt(clock.now(), again);
  again();
  expect(() => clock.advance(ms(1))).toThrow('already due');
  expect(clock.now()).toEqual(ms(1));
});

it('refuses bad moves and stays where it was', async () => {
  const clock = new ManualClock();
  clock.advance(ms(1));
  expect(() => clock.advance(ms(-1))).toThrow('use jump()');
  expect(() => clock.advanceAsync(5)).toThrow(TypeError);
  expect(() => clock.advance(GameTime.MAX_VALUE)).toThrow(RangeError);
  expect(() => clock.jump(GameTime.MAX_VALUE)).toThrow(RangeError);
  clock.wakeAt(ms(1), () => clock.advance(ms(1)));
  expect(() => clock.advance(ms(0))).toThrow('already moving');
  const moving = clock.advanceAsync(ms(0));
  expect(() => clock.advance(ms(1))).toThrow('await advanceAsync()');
  await moving;
  expect(clock.now()).toEqual(ms(1));
});

it('advances asynchronously under fake timers', async () => {
  const { clock, log, at } = logging();
  at(1);
  vi.useFakeTimers();
  await clock.advanceAsync(ms(1)).finally(vi.useRealTimers);
  expect(log).toEqual([[1, 1]]);
});

it('runs what was not cancelled by deadline, then in the order set, also past 2^53 ticks', () => {
  const entries = fc.array(fc.tuple(fc.bigInt(0n, 20n), fc.boolean()), {
    maxLength: 100,
    size: 'max',
  });
  const property = fc.property(entries, fc.constantFrom(0n, 2n ** 62n), (plan, base) => {
    const clock = new ManualClock();
    const ran = [];
    const set = plan.map(([ticks, cancelled], id) => {
      const wakeup = clock.wakeAt(GameTime.fromTicks(base + ticks), () => ran.push(id));
      return { id, ticks, cancelled, wakeup };
    });
    for (const { cancelled, wakeup } of [...set, ...set]) if (cancelled) wakeup.cancel();
    clock.advance(GameTime.MAX_VALUE);
    const kept = set
      .filter(({ cancelled }) => !cancelled)
      .sort((a, b) => Number(a.ticks - b.ticks));
    expect(ran).toEqual(kept.map(({ id }) => id));
  });
  fc.assert(property);
});

it('runs nothing early when a callback of a jump jumps back', () => {
  const { clock, log, at } = logging();
  clock.wakeAt(ms(10), () => clock.jump(ms(-25)));
  at(20);
  clock.jump(ms(30));
  expect([log, clock.now()]).toEqual([[], ms(5)]);
  clock.advance(ms(20));
  expect(log).toEqual([[20, 20]]);
});

it('refuses a callback that sets two wake-ups that are due, and leaves none of them', () => {
  const clock = new ManualClock();
  const again = () => [1, 2].map(() => clock.wakeAt(clock.now(), again));
  clock.wakeAt(ms(1), again);
  expect(() => clock.advance(ms(1))).toThrow('already due');
  clock.advance(ms(1));
});

it('lets one callback set any number of wake-ups that are due', () => {
  const clock = new ManualClock();
  let calls = 0;
  clock.wakeAt(ms(1), () => {
    for (let count = 0; count < 100_002; count++) clock.wakeAt(ms(1), () => calls++);
  });
  clock.advance(ms(1));
  expect(calls).toBe(100_002);
});
