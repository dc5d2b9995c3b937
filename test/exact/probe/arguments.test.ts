import { expect, it } from 'vitest';
import { compareSources, ManualClock, ms, probe, seconds } from '../../../src/index.ts';

const absent = process.platform === 'win32' ? 'boottime' : 'qpc';

it.each([
  [() => probe('sundial'), RangeError, /^nameOrClock must be one of .*hrtime.*; got "sundial"/],
  [() => probe(absent), RangeError, /is not available \(only on/],
  [() => probe(), TypeError, /^nameOrClock must be a Clock/],
  [() => probe({ now: Date.now, wakeAt() {} }), TypeError, /now\(\) must be a GameTime/],
  [() => probe('hrtime', seconds(1)), TypeError, /^options must be .*duration/],
  [() => probe('hrtime', { duration: 500 }), TypeError, /^duration .*use ms\(500\)/],
  [() => probe('hrtime', { duration: ms(9) }), RangeError, /^duration must be at least 10 ms/],
  [() => probe('hrtime', { duration: seconds(3601) }), RangeError, /at most 3600 s/],
  [() => probe('hrtime', { signal: {} }), TypeError, /^signal/],
  [() => compareSources(['hrtime']), TypeError, /^options/],
  [() => compareSources({ sources: 'hrtime' }), TypeError, /^sources must be an array/],
  [() => compareSources({ sources: [] }), RangeError, /^sources must name at least one/],
  [() => compareSources({ sources: ['hrtime', 5] }), TypeError, /^each of sources must be one of/],
  [() => compareSources({ onProgress: true }), TypeError, /^onProgress must be a function/],
])('throws at the call: %s', (call, type, message) => {
  expect(call).toThrow(type);
  expect(call).toThrow(message);
});

it('rejects with the reason of a signal that has already aborted', async () => {
  const signal = AbortSignal.abort('enough');
  await expect(probe(new ManualClock(), { signal })).rejects.toBe('enough');
  await expect(compareSources({ signal })).rejects.toBe('enough');
});
