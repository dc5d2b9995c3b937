import { expect, it } from 'vitest';
import { ms, rescaleFactor, substeps } from '../../../src/index.ts';

it('cuts a span into the fewest equal steps', () => {
  expect(substeps(0.016, 0.005)).toEqual({ count: 4, dt: 0.004 });
  expect(substeps(0.001, 0.005)).toEqual({ count: 1, dt: 0.001 });
  expect(substeps(0.070000001, 0.01).count).toBe(8);
  expect(substeps(0, 0.005)).toEqual({ count: 0, dt: 0 });
});

it('adds no step for the error of a float', () => {
  for (let count = 1; count <= 1000; count++) {
    expect(substeps(count / 100, 0.01).count).toBe(count);
    expect(substeps(count / 60, 1 / 60).count).toBe(count);
  }
});

it.each([60, 144])('a rescaled factor has the same effect in a second at %d FPS', (fps) => {
  expect(rescaleFactor(1.02, 60, 1 / fps) ** fps).toBeCloseTo(1.02 ** 60, 10);
});

it('leaves a value alone over no time', () => {
  expect([rescaleFactor(0.5, 60, 0), rescaleFactor(0, 60, 0)]).toEqual([1, 1]);
});

it.each([
  [() => substeps(-1, 1), 'dt must be a number from 0'],
  [() => substeps(ms(16) as any, 1), 'dt must be a number'],
  [() => substeps(1, 0), 'maxStep must be a number from 1e-9'],
  [() => substeps(1, 1e-9), 'maxStep must be long enough'],
  [() => rescaleFactor(-1, 60, 1), 'factor must be a number from 0'],
  [() => rescaleFactor(1, 0, 1), 'referenceHz must be a number from 1e-9'],
  [() => rescaleFactor(1, 60, Number.NaN), 'dt must be a number'],
])('refuses bad input %#', (call, message) => {
  expect(call).toThrow(message);
});
