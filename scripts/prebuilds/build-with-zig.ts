import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { tool } from '../tools/tool.ts';
import { codeFlags, NO_DEMANGLER, sourceFlags, ZIG_SETTINGS } from './compiler.ts';
import { gypSettings } from './gyp-settings.ts';
import { HOST_BINDING, HOST_BINDING_FLAG } from './host-binding.ts';
import { prebuildPath, type Target } from './targets.ts';

const MAC_FLAGS = [
  '-Wl,-dead_strip',
  // Node-API comes from whichever executable loads the file.
  '-Wl,-undefined,dynamic_lookup',
  // Room for the load command that `codesign` adds when a game is signed.
  '-Wl,-headerpad,0x1000',
  // The default is the path of the output.
  '-Wl,-install_name,tickwright.node',
];

/** For Windows and macOS, where node-gyp needs the vendor's own tools. */
export function buildWithZig(target: Target, scratch: string): void {
  const { sources, libraries } = gypSettings(target.platform);
  const systemFlags =
    target.platform === 'win32'
      ? [HOST_BINDING, HOST_BINDING_FLAG, '-Wl,--gc-sections']
      : MAC_FLAGS;
  // The linker leaves an import library beside its output.
  const output = join(scratch, 'tickwright.node');
  const flags = [...codeFlags(target), ...sourceFlags(target), '-shared', '-o', output];
  const args = ['c++', ...flags, ...sources, NO_DEMANGLER, ...systemFlags, ...libraries];
  execFileSync(tool('zig-0.15'), args, {
    env: { ...process.env, ...ZIG_SETTINGS },
    stdio: 'pipe',
    encoding: 'utf8',
  });
  cpSync(output, prebuildPath(target));
}
