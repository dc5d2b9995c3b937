import { join } from 'node:path';
import { CACHE } from '../tools/cache.ts';
import { gypSettings } from './gyp-settings.ts';
import type { Target } from './targets.ts';

const ZIG_CACHE = join(CACHE, 'zig-cache');

/** zig builds a C++ library for each target, which takes a minute each; this keeps them. */
export const ZIG_SETTINGS: Record<string, string> = {
  ZIG_GLOBAL_CACHE_DIR: ZIG_CACHE,
  ZIG_LOCAL_CACHE_DIR: ZIG_CACHE,
};

/** Not the headers of whichever Node runs the build, which would make the files differ. */
export const NODE_API_HEADERS = 'node_modules/node-api-headers/include';

export const NO_DEMANGLER = 'scripts/prebuilds/no_demangler.cc';

/** For compiling and linking alike: zig builds its C++ library with the flags of the link. */
export function codeFlags({ triple }: Target): string[] {
  return [
    `--target=${triple}`,
    '-O2',
    '-s',
    '-fPIC',
    '-fno-exceptions',
    '-fno-rtti',
    '-ffunction-sections',
    '-fdata-sections',
    '-fvisibility=hidden',
  ];
}

/** What node-gyp would tell the preprocessor. */
export function sourceFlags({ platform }: Target): string[] {
  return [
    '-std=c++17',
    '-DBUILDING_NODE_EXTENSION',
    ...gypSettings(platform).defines.map((define) => `-D${define}`),
    ...[NODE_API_HEADERS, 'node_modules/node-addon-api'].map((folder) => `-isystem${folder}`),
  ];
}
