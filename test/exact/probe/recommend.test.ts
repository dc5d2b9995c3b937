import { expect, it } from 'vitest';
import { recommend } from '../../../src/probe/judge.ts';

const result = (name, readCostNs, rest = {}) => ({
  name,
  readCostNs,
  resolutionNs: 100,
  resolutionLimitedByReads: false,
  verdict: 'good',
  wallClock: false,
  counter: null,
  ...rest,
});
const coarse = (resolutionNs) => ({ verdict: 'coarse', resolutionNs });

it.each([
  ['the cheapest fine source', 'qpc', [result('hrtime', 80), result('qpc', 20)]],
  ['the default in a near tie', 'hrtime', [result('qpc', 30), result('hrtime', 36)]],
  [
    'a fine source before a cheap one',
    'qpc',
    [result('tickcount', 5, coarse(16e6)), result('qpc', 50)],
  ],
  ['no wall clock', 'qpc', [result('realtime', 5, { wallClock: true }), result('qpc', 50)]],
  [
    'an OS clock before the bare counter',
    'qpc',
    [result('tsc', 5, { counter: {} }), result('qpc', 50)],
  ],
  [
    'the bare counter before a coarse source',
    'tsc',
    [result('tickcount', 5, coarse(16e6)), result('tsc', 50, { counter: {} })],
  ],
  [
    'the finest of coarse sources',
    'timegettime',
    [result('tickcount', 5, coarse(16e6)), result('timegettime', 50, coarse(1e6))],
  ],
  [
    'nothing if nothing will do',
    null,
    [
      result('hrtime', 5, { verdict: 'unsafe' }),
      result('qpc', 5, { verdict: 'stuck' }),
      result('date', 5, { wallClock: true }),
    ],
  ],
])('recommends %s', (_, expected, results) => {
  expect(recommend(results, 'hrtime')).toBe(expected);
});
