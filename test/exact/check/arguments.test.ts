import { describe, expect, it } from 'vitest';
import { every, GameLoop, hz, ManualClock, ms, sleep, Timer } from '../../../src/index.ts';

describe('a game passed as the options', () => {
  it.each([
    { ticks: 0 },
    { ticks: 0n },
    { timeOf() {} },
    { wakeAt: 7, now: 6 },
    { wakeAt() {} },
    { aborted: false, addEventListener() {} },
  ])('may have fields of its own: %o', (fields) => {
    let steps = 0;
    const game = { ...fields, clock: new ManualClock(), fixedUpdate: () => steps++ };
    const loop = new GameLoop(game);
    loop.frame();
    loop.frame({ delta: ms(50) });
    expect(steps).toBe(3);
  });
});

describe('an error names what it got', () => {
  it.each([
    [ms(16), 'the GameTime 16 ms'],
    [hz(60), 'the Rate 60 Hz'],
    [new ManualClock(), 'a Clock'],
    [new Timer(), 'a Clock'],
    [new AbortController().signal, 'an AbortSignal'],
    [[], 'an array'],
  ])('in place of the options: %s', (value, name) => {
    expect(() => new GameLoop(value)).toThrow(
      new TypeError(
        `options must be an object of settings, such as { fixedStep, update }; got ${name}`,
      ),
    );
  });

  it.each([
    [() => new GameLoop().frame({ delta: hz(60) }), /^delta must be .*; got the Rate 60 Hz$/],
    [() => sleep(hz(0.5)), /^span must be a GameTime.*; got the Rate 0.5 Hz$/],
    [() => hz(ms(16)), /^beats must be a number; got the GameTime 16 ms$/],
    [() => ms(ms(16)), /^milliseconds must be a number; got the GameTime 16 ms$/],
    [() => ms(new Date()), /got an instance of Date$/],
    [() => ms(Promise.resolve(5)), /got an instance of Promise$/],
    [() => ms(Object.create(null)), /got an object$/],
    [() => every(() => {}, hz(60)), /got (a function|the Rate 60 Hz)$/],
  ])('in place of an argument: %s', (call, message) => expect(call).toThrow(message));

  it("without calling the object's own methods", () => {
    const value = { toString: expect.unreachable, valueOf: expect.unreachable };
    expect(() => ms(value)).toThrow('milliseconds must be a number; got an object');
  });
});
