// clang-format and clang-tidy over the C++ of all three systems, against zig's copies of their headers.

import { execFile, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { NO_DEMANGLER, sourceFlags, ZIG_SETTINGS } from './prebuilds/compiler.ts';
import { gypSettings } from './prebuilds/gyp-settings.ts';
import { HOST_BINDING, HOST_BINDING_FLAG } from './prebuilds/host-binding.ts';
import { TARGETS, type Target } from './prebuilds/targets.ts';
import { tool } from './tools/tool.ts';

const LANGUAGE = ['-fno-exceptions', '-Wall', '-Wextra', '-Wconversion', '-Wshadow'];

// A file is checked for the first of these that builds it. With macOS on arm64 first, the shared
// files bring in that processor's counter; Linux's own bring in x64's.
const CHECKED_TRIPLES = ['aarch64-macos', 'x86_64-linux-gnu', 'x86_64-windows'];

function cppFiles(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => /\.(cc|h)$/.test(name)).map((name) => join(folder, name));
}

/** The target, macros and header folders that zig gives its own copy of clang. */
function systemFlags({ triple }: Target): string[] {
  const args = ['c++', `--target=${triple}`, '-v', '-E', '-xc++', '/dev/null'];
  const env = { ...process.env, ...ZIG_SETTINGS };
  const { stderr } = spawnSync(tool('zig-0.15'), args, { env, encoding: 'utf8' });
  const find = (pattern: RegExp): string[] => stderr.match(pattern) ?? [];
  return [
    ...find(/(?<= -triple )\S+/).map((name) => `--target=${name}`),
    ...find(/(?<= -D )\S+/g).map((macro) => `-D${macro}`),
    // Between the two come the intrinsics, which must be clang-tidy's own.
    '-nostdlibinc',
    ...find(/(?<=^ )\S+\/libcxx(abi)?\/include$/gm).map((folder) => `-isystem${folder}`),
    ...find(/(?<=^ )\S+\/libc\/include\/\S+$/gm).map((folder) => `-idirafter${folder}`),
  ];
}

function flagsByFile(tests: string[]): Map<string, string[]> {
  const notInGyp = { darwin: [NO_DEMANGLER], linux: tests, win32: [HOST_BINDING] };
  const chosen = new Map<string, string[]>();
  for (const triple of CHECKED_TRIPLES) {
    for (const target of TARGETS.filter((candidate) => candidate.triple.startsWith(triple))) {
      const flags = [...systemFlags(target), ...sourceFlags(target), HOST_BINDING_FLAG];
      for (const file of [...gypSettings(target.platform).sources, ...notInGyp[target.platform]]) {
        if (!chosen.has(file)) chosen.set(file, flags);
      }
    }
  }
  return chosen;
}

function lint(linter: string, args: string[]): Promise<void> {
  return new Promise((resolve): void => {
    execFile(linter, args, (error, stdout, stderr): void => {
      if (error) {
        console.error(stdout + stderr || error.message);
        process.exitCode = 1;
      }
      resolve();
    });
  });
}

const tests = cppFiles('test');
const formatted = [...cppFiles('native'), ...cppFiles('scripts'), ...tests];
await lint(tool('clang-format-22'), ['--dry-run', '--Werror', ...formatted]);

const tidied = flagsByFile(tests.filter((file) => file.endsWith('.cc')));
const queue = tidied.entries();
await Promise.all(
  Array.from({ length: availableParallelism() }, async (): Promise<void> => {
    for (const [file, flags] of queue) {
      await lint(tool('clang-tidy-22'), ['--quiet', file, '--', ...flags, ...LANGUAGE]);
    }
  }),
);
console.log(`clang-format read ${formatted.length} files, and clang-tidy ${tidied.size}.`);
