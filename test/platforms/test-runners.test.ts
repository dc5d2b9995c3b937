import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { npmModules } from '../../scripts/tools/npm.ts';
import { installProject, pack } from './consumer.ts';
import { succeed } from './execute.ts';

const FAKES = ['never', 'before', 'after'];
const ENVIRONMENTS = ['node', 'jsdom'];
const TESTS_IN_A_FILE = 4;

let cwd;
let jestModules;
const write = (name, text) => writeFileSync(join(cwd, name), text);

beforeAll(async () => {
  ({ cwd } = await installProject(await pack()));
  jestModules = npmModules('jest');
  const link = (modules, name) => symlinkSync(join(modules, name), join(cwd, 'node_modules', name));
  link(jestModules, 'jest-environment-jsdom');
  link(npmModules('vitest'), 'vitest');
  link(npmModules('vitest'), 'jsdom');
  const samples = readFileSync('docs/guides/testing.md', 'utf8').matchAll(
    /^```js\n\/\/ (\S+)\n(.*?)^```/gms,
  );
  for (const [, name, code] of samples) write(name, code);
});

function jest(projects) {
  write('jest.config.json', JSON.stringify({ projects }));
  const program = join(jestModules, 'jest/bin/jest.js');
  // Fake timers can stop Jest's own time limits too, and a hung run must not outlive the test.
  return succeed(['timeout', '110', process.execPath, program, '--detectOpenHandles', '--json'], {
    cwd,
  });
}

it('works under Jest, in both environments, whenever fake timers come on', async () => {
  write(
    'waits.test.cjs',
    `const { describeWaits } = require('./waits-under-test.cjs');
    describeWaits({ test, expect, runner: jest }, require('tickwright'), EXPECTED);`,
  );
  write(
    'legacy.test.cjs',
    `const { ManualClock, ms, sleep } = require('tickwright');
    test('waits end, or fail with the reason', async () => {
      for (const wait of [() => sleep(ms(1)), () => new ManualClock().advanceAsync(ms(1))]) {
        if (typeof document === 'undefined') await wait();
        else await expect(async () => wait()).rejects.toThrow('there is no real');
      }
    });`,
  );
  const projects = ENVIRONMENTS.flatMap((testEnvironment) =>
    [
      { testMatch: ['**/loop.test.cjs'] },
      {
        testMatch: ['**/legacy.test.cjs'],
        fakeTimers: { enableGlobally: true, legacyFakeTimers: true },
      },
      ...FAKES.map((fakes) => ({
        testMatch: ['**/waits.test.cjs'],
        fakeTimers: { enableGlobally: fakes === 'before' },
        globals: { EXPECTED: { fakes, native: testEnvironment === 'node' } },
      })),
    ].map((project) => ({ ...project, testEnvironment })),
  );
  expect(JSON.parse((await jest(projects)).stdout)).toMatchObject({
    numPassedTests: ENVIRONMENTS.length * (2 + FAKES.length * TESTS_IN_A_FILE),
    openHandles: [],
  });
});

it('works under Vitest, in both environments, whenever fake timers come on', async () => {
  for (const environment of ENVIRONMENTS) {
    for (const fakes of FAKES) {
      write(
        `${environment}-${fakes}.test.mjs`,
        // In two parts, or this very file would run in that environment.
        `// @vitest${'-environment'} ${environment}
        import * as tickwright from 'tickwright';
        import { expect, test, vi } from 'vitest';
        import { describeWaits } from './waits-under-test.cjs';
        ${fakes === 'before' ? 'vi.hoisted(() => vi.useFakeTimers());' : ''}
        describeWaits({ test, expect, runner: vi }, tickwright, { fakes: '${fakes}', native: true });`,
      );
    }
  }
  const program = 'node_modules/vitest/vitest.mjs';
  const { stdout } = await succeed([process.execPath, program, 'run', '.mjs', '--reporter=json'], {
    cwd,
  });
  expect(JSON.parse(stdout).numPassedTests).toBe(
    1 + ENVIRONMENTS.length * FAKES.length * TESTS_IN_A_FILE,
  );
});
