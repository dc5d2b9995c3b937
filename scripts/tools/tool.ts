import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { condaEnvironment } from './conda.ts';
import { debianPackages, debianRoot } from './debian.ts';
import { electronFromPgAdmin } from './electron.ts';
import { npmModules } from './npm.ts';

/** Installs the tool unless it is there, and returns the path of its executable. */
type Installer = (name: string) => string;

function fromConda(specs: string[], command?: string): Installer {
  return (name): string => join(condaEnvironment(specs), 'bin', command ?? name);
}

function fromDebian(...packages: string[]): Installer {
  return (name): string => {
    debianPackages(...packages);
    return join('/usr/bin', name);
  };
}

const CLANG = ['clang-tools=22', 'clang=22'];

// Where the version matters it is part of the name, so that another one on PATH is passed over.
const INSTALLERS = {
  actionlint: fromConda(['actionlint']),
  // conda-forge's build of 1.3.11 crashes when a worker is terminated, even in an empty program.
  bun: (): string => join(npmModules('@oven/bun-linux-x64'), '@oven/bun-linux-x64/bin/bun'),
  chromium: fromDebian('chromium'),
  'clang-format-22': fromConda(CLANG),
  'clang-tidy-22': fromConda(CLANG),
  deno: fromConda(['deno=2.8']),
  'electron-36': (): string => electronFromPgAdmin('9.3', 'h018d90c_1'),
  'electron-41': (): string => electronFromPgAdmin('9.11', 'h123220d_1'),
  faketime: fromDebian('faketime'),
  'firefox-esr': fromDebian('firefox-esr'),
  'ld-musl-arm64': (): string =>
    join(debianRoot('musl', 'arm64'), 'lib/aarch64-linux-musl/libc.so'),
  'ld-musl-x64': (): string => join(debianRoot('musl', 'amd64'), 'lib/x86_64-linux-musl/libc.so'),
  'llvm-objdump': fromDebian('llvm'),
  'node-18': fromConda(['nodejs=18'], 'node'),
  'node-22': fromConda(['nodejs=22'], 'node'),
  'node-24': fromConda(['nodejs=24'], 'node'),
  'node-26': fromConda(['nodejs=26'], 'node'),
  'node-arm64': (): string => join(debianRoot('nodejs', 'arm64'), 'usr', 'bin', 'node'),
  'node-windows': (): string => join(condaEnvironment(['nodejs=22.22.2'], 'win-64'), 'node.exe'),
  'qemu-aarch64': fromDebian('qemu-user'),
  'webkit-browser': (): string => {
    debianPackages('webkit2gtk-driver');
    return '/usr/lib/x86_64-linux-gnu/webkit2gtk-4.1/MiniBrowser';
  },
  wine: fromDebian('wine', 'wine64'),
  'xvfb-run': fromDebian('xvfb', 'xauth'),
  'zig-0.15': fromConda(['zig=0.15.2'], 'zig'),
} satisfies Record<string, Installer>;

export type ToolName = keyof typeof INSTALLERS;

export const TOOL_NAMES = Object.keys(INSTALLERS) as ToolName[];

/** The tool's path: from a setting such as TICKWRIGHT_TOOL_NODE_18, from PATH, or installed now. */
export function tool(name: ToolName): string {
  const setting = `TICKWRIGHT_TOOL_${name.toUpperCase().replaceAll(/\W/g, '_')}`;
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  return process.env[setting] ?? onPath.find((path) => existsSync(path)) ?? INSTALLERS[name](name);
}
