import { expect } from 'vitest';
import { runNode } from './run-node.ts';

/** A loaded machine adds hitches of its own, so only the planted frames are looked at. */
export async function expectPlantedHitches(node) {
  const { stdout, ...rest } = await runNode(
    ['--expose-gc', 'test/real/plant-hitches.cjs'],
    {},
    node,
  );
  expect(rest).toEqual({ status: 0, stderr: '' });
  const inFrame = (frame) => JSON.parse(stdout).find(({ index }) => index === frame);
  expect([20, 40, 60].map(inFrame)).toMatchObject([
    { cause: 'work', section: 'pathfinding' },
    { cause: 'gc', section: null },
    { cause: 'late', section: null },
  ]);
}
