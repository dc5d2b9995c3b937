import { execFileSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { tool } from '../tools/tool.ts';
import { codeFlags, NO_DEMANGLER, NODE_API_HEADERS, ZIG_SETTINGS } from './compiler.ts';
import { prebuildPath, type Target } from './targets.ts';

/** Builds in `scratch`, because a build/ folder in the checkout would be loaded instead. */
export function buildWithPrebuildify(target: Target, scratch: string): void {
  for (const input of ['binding.gyp', 'native', 'package.json']) {
    cpSync(input, join(scratch, input), { recursive: true });
  }
  symlinkSync(resolve('node_modules'), join(scratch, 'node_modules'));

  const flags = [...codeFlags(target), `-I${resolve(NODE_API_HEADERS)}`].join(' ');
  const exported = resolve('scripts/prebuilds/linux-exports.map');
  const args = ['--napi', '--arch', target.arch];
  execFileSync(resolve('node_modules/.bin/prebuildify'), args, {
    cwd: scratch,
    env: {
      ...process.env,
      ...ZIG_SETTINGS,
      CC: `${tool('zig-0.15')} cc ${flags}`,
      CXX: `${tool('zig-0.15')} c++ ${flags}`,
      LDFLAGS: `${resolve(NO_DEMANGLER)} -Wl,--gc-sections -Wl,--version-script=${exported}`,
      JOBS: 'max',
      // node-gyp needs only its build rules from there, and would otherwise download them.
      npm_config_nodedir: resolve(process.execPath, '../..'),
    },
    stdio: 'pipe',
    encoding: 'utf8',
  });
  cpSync(join(scratch, `prebuilds/linux-${target.arch}/tickwright.node`), prebuildPath(target));
}
