import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BACK_ENDS, runNode } from './run-node.ts';

async function runExample(name, args = [], env = {}) {
  const tsx = 'node_modules/tsx/dist/cli.mjs';
  const { status, stdout, stderr } = await runNode([tsx, `examples/${name}.ts`, ...args], env);
  expect(status, stderr).toBe(0);
  return stdout;
}

describe.each(BACK_ENDS)('on the %s back end', (_, env) => {
  it('the replay reproduces a run bit for bit, and no two runs are alike', async () => {
    const outputs = await Promise.all([0, 1].map(() => runExample('replay', [], env)));
    for (const output of outputs) {
      expect(output).toMatch(/^live: (\d+ frames, .+, [0-9a-f]{64})\nreplay: \1\n$/);
    }
    expect(outputs[0]).not.toBe(outputs[1]);
  });
});

it('the capture writes 30 frames of even motion', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'capture-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  expect(await runExample('capture', [folder])).toContain('the last at 966.667 ms');
  const columns = readdirSync(folder)
    .sort()
    .map((name) => readFileSync(join(folder, name)).subarray(-128).indexOf(255));
  expect(columns).toEqual([0, ...Array.from({ length: 29 }, (_, frame) => 4 * frame + 2)]);
});
