export interface Target {
  readonly platform: 'linux' | 'win32' | 'darwin';
  readonly arch: 'x64' | 'arm64';
  readonly libc?: 'glibc' | 'musl';
  /** zig's name for it, with the oldest system that is to load the file. */
  readonly triple: string;
}

export const TARGETS: readonly Target[] = [
  { platform: 'linux', arch: 'x64', libc: 'glibc', triple: 'x86_64-linux-gnu.2.17' },
  { platform: 'linux', arch: 'arm64', libc: 'glibc', triple: 'aarch64-linux-gnu.2.17' },
  { platform: 'linux', arch: 'x64', libc: 'musl', triple: 'x86_64-linux-musl' },
  { platform: 'linux', arch: 'arm64', libc: 'musl', triple: 'aarch64-linux-musl' },
  { platform: 'win32', arch: 'x64', triple: 'x86_64-windows-gnu' },
  { platform: 'win32', arch: 'arm64', triple: 'aarch64-windows-gnu' },
  { platform: 'darwin', arch: 'x64', triple: 'x86_64-macos.11.0' },
  { platform: 'darwin', arch: 'arm64', triple: 'aarch64-macos.11.0' },
];

/**
 * From the package's root. These are the only names that @electron/rebuild takes. They have no tag
 * for glibc, but node-gyp-build prefers the name with more tags, so musl still gets its own file.
 */
export function prebuildPath({ platform, arch, libc }: Target): string {
  const tags = `${arch === 'arm64' ? '.armv8' : ''}${libc === 'musl' ? '.musl' : ''}`;
  return `prebuilds/${platform}-${arch}/node.napi${tags}.node`;
}
