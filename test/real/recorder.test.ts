import { it } from 'vitest';
import { expectPlantedHitches } from './planted-hitches.ts';

it('names the cause of each planted hitch, and lets the process exit', async () => {
  await expectPlantedHitches(process.execPath);
});
