import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { NODE_API_HEADERS } from '../../scripts/prebuilds/compiler.ts';

const folder = mkdtempSync(join(tmpdir(), 'tickwright-sanitizers-'));
afterAll(() => rmSync(folder, { recursive: true }));

const os = `native/${process.platform === 'darwin' ? 'mac' : 'linux'}`;
const WAKER = [
  'native/waker.cc',
  'native/priority_holds.cc',
  'native/posix/thread.cc',
  `${os}/timer.cc`,
  `${os}/priority.cc`,
];

it.each([
  ['counters', 'address,undefined', []],
  ['discipline', 'address,undefined', []],
  ['priority', 'address,undefined', ['native/priority_holds.cc']],
  ['waker', 'address,undefined', WAKER],
  ['waker', 'thread', WAKER],
])('%s passes under -fsanitize=%s', (name, sanitizers, sources) => {
  const program = join(folder, name);
  execFileSync(process.env.CXX ?? 'c++', [
    ...['-std=c++17', '-O1', '-g', '-pthread', '-Wall', '-Wextra', '-Werror', '-o', program],
    ...[`-fsanitize=${sanitizers}`, '-fno-sanitize-recover=all'],
    `-isystem${NODE_API_HEADERS}`,
    `test/sanitizers/${name}_test.cc`,
    ...sources,
  ]);
  expect(execFileSync(program, { encoding: 'utf8', timeout: 100_000 })).toBe('passed\n');
});
