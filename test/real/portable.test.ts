import { expect, it } from 'vitest';
import { BACK_ENDS, runNode } from './run-node.ts';

it.concurrent.each(BACK_ENDS)('the portable suites pass on the %s back end', async (_, env) => {
  const { status, stdout, stderr } = await runNode(['test/portable/run.js'], env);
  expect(stdout).toMatch(/^[1-9]\d* passed, 0 failed$/m);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});
