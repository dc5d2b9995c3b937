import { createRequire } from 'node:module';
import { expect, it } from 'vitest';
import { ROOT } from './run-node.ts';

// Loaded directly, so that the fallback cannot hide a broken build.
const addon = createRequire(import.meta.url)('node-gyp-build')(ROOT);

const WRONG_TYPES = [undefined, null, true, 1n, Symbol('x'), {}, [], new ArrayBuffer(8)];
const WRONG_NUMBERS = [Number.NaN, -1, 1e300, Number.POSITIVE_INFINITY, 2 ** 63];
const alarm = addon.createAlarm(() => {});

it.each([
  ['block', addon.block, 'delayNs'],
  ['spin', addon.spin, 'delayNs'],
  ['holdTimerResolution', addon.holdTimerResolution, 'periodMs'],
  ['sampleCore', addon.sampleCore, 'core'],
  ['arm', alarm.arm, 'delayNs'],
])('%s refuses what is not a number in its range', (_, call, argument) => {
  for (const value of [...WRONG_TYPES, '1']) expect(() => call(value)).toThrow(TypeError);
  for (const value of WRONG_NUMBERS) expect(() => call(value)).toThrow(RangeError);
  expect(() => call()).toThrow(`${argument} must be`);
});

it('refuses wrong names and callbacks', () => {
  for (const value of [...WRONG_TYPES, 1]) {
    expect(() => addon.openSource(value)).toThrow('name must be a string');
    expect(() => addon.createAlarm(value)).toThrow('callback must be a function');
  }
  for (const value of [...WRONG_TYPES, 1, '', 'low']) {
    expect(() => addon.holdPriority(value)).toThrow('level must be');
  }
  for (const value of [null, 0, 'true', {}]) {
    expect(() => addon.createAlarm(() => {}, value)).toThrow('direct must be a boolean');
  }
  for (const name of ['', 'tsc\0', '\ud800', 'x'.repeat(1e6)]) {
    expect(() => addon.openSource(name)).toThrow('no such clock');
  }
});

it('has no sample from a core that does not exist', () => {
  expect(addon.sampleCore(65_535)).toBeNull();
});

it('ignores receivers and spare arguments, and reads after close', () => {
  const source = addon.openSource('tsc');
  const { readMs, readTicks, readRaw, degraded, close } = source;
  const { listCores, threadCpuNs, timerResolutionHolders } = addon;
  for (const call of [
    close,
    readMs,
    readTicks,
    readRaw,
    degraded,
    listCores,
    timerResolutionHolders,
    threadCpuNs,
    alarm.ref,
    alarm.unref,
  ]) {
    for (const value of WRONG_TYPES) call.call(value, value);
  }
  expect(new BigInt64Array(source.slot)[1]).toBeGreaterThan(0n);
});

it('can be armed again from inside its own callback', async () => {
  const wakes = await new Promise((resolve) => {
    let count = 0;
    const own = addon.createAlarm(() => (++count < 3 ? own.arm(0) : resolve(count)));
    own.arm(0);
  });
  expect(wakes).toBe(3);
});
