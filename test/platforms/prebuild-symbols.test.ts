import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { NODE_API_FUNCTIONS } from '../../scripts/prebuilds/host-binding.ts';
import { prebuildPath, TARGETS } from '../../scripts/prebuilds/targets.ts';
import { tool } from '../../scripts/tools/tool.ts';
import { execute, outputOf } from './execute.ts';

const ENTRY_POINTS = ['napi_register_module_v1', 'node_api_module_get_api_version_v1'];
const FORMATS = {
  linux: { x64: 'elf64-x86-64', arm64: 'elf64-littleaarch64' },
  win32: { x64: 'coff-x86-64', arm64: 'coff-arm64' },
  darwin: { x64: 'mach-o 64-bit x86-64', arm64: 'mach-o arm64' },
};
/** A file above this has taken in the C++ library's demangler or its streams. */
const LARGEST_BYTES = 192 * 1024;

const PREBUILDS = TARGETS.map((target) => ({ ...target, path: prebuildPath(target) }));
const where = (key, value) => PREBUILDS.filter((prebuild) => prebuild[key] === value);

let objdump;
beforeAll(() => {
  objdump = tool('llvm-objdump');
});
const dump = (...args) => outputOf([objdump, ...args]);

/** Every match, of which there must be one: a changed listing must not pass as an empty one. */
function listed(text, pattern) {
  const matches = text.match(pattern);
  expect(matches, String(pattern)).not.toBeNull();
  return [...new Set(matches)].sort();
}

function expectOnlyNodeApi(names) {
  expect(NODE_API_FUNCTIONS).toEqual(expect.arrayContaining(names));
}

describe.each(PREBUILDS)('$path', ({ path, platform, arch }) => {
  it('is a small file for that system and processor', async () => {
    expect(await dump('--section-headers', path)).toContain(
      `file format ${FORMATS[platform][arch]}`,
    );
    expect(readFileSync(path).length).toBeLessThan(LARGEST_BYTES);
  });

  it('names no folder of the machine that built it', () => {
    expect(
      readFileSync(path, 'latin1').match(/\/(home|root|tmp|Users)\/.*|\.cache\/.*/),
    ).toBeNull();
  });
});

describe.each(where('platform', 'linux'))('$path', ({ path }) => {
  it('exports only the entry points', async () => {
    const symbols = await dump('--dynamic-syms', path);
    expect(listed(symbols, /(?<=^[0-9a-f]{16} (?!.*\*UND\*).* )\S+$/gm)).toEqual(ENTRY_POINTS);
  });

  it('needs only the C library, and no executable stack', async () => {
    const headers = await dump('--private-headers', path);
    for (const library of listed(headers, /(?<=NEEDED +)\S+/g)) {
      expect(library).toMatch(/^(libc|libdl|libm|libpthread|ld-linux[-\w]+)\.so/);
    }
    expect(headers).toMatch(/STACK .*\n.* flags rw-/);
  });
});

describe.each(where('libc', 'glibc'))('$path', ({ path }) => {
  it('needs nothing above glibc 2.17 and Node-API 8', async () => {
    const symbols = await dump('--dynamic-syms', path);
    expect(Math.max(...listed(symbols, /(?<=GLIBC_2\.)\d+/g).map(Number))).toBeLessThanOrEqual(17);
    expectOnlyNodeApi(listed(symbols, /(?<=\*UND\*\s+0+\s+)\w+$/gm));
  });
});

describe.each(where('libc', 'musl'))('$path', ({ path, arch }) => {
  it("leaves only Node-API unresolved in musl's own loader", async () => {
    const emulator = arch === 'arm64' ? [tool('qemu-aarch64')] : [];
    const { stderr } = await execute([...emulator, tool(`ld-musl-${arch}`), '--list', path]);
    expectOnlyNodeApi(listed(stderr, /\w+(?=: symbol not found)/g));
  });
});

describe.each(where('platform', 'win32'))('$path', ({ path }) => {
  it('exports only the entry points, and imports from Windows alone', async () => {
    const headers = await dump('--private-headers', path);
    expect(listed(headers, /(?<=^ +\d+ +0x[0-9a-f]+ +)\w+$/gm)).toEqual(ENTRY_POINTS);
    for (const library of listed(headers, /(?<=DLL Name: )\S+/g)) {
      expect(library).toMatch(/^(KERNEL32|WINMM|api-ms-win-crt-[-\w]+)\.dll$/);
    }
  });
});

describe.each(where('platform', 'darwin'))('$path', ({ path, arch }) => {
  it('exports the entry points, and leaves only Node-API to its host', async () => {
    const tables = await dump('--macho', '--exports-trie', '--bind', '--lazy-bind', path);
    expect(listed(tables, /(?<=^0x\w+ +_)[a-z]\w+/gm)).toEqual(ENTRY_POINTS);
    expectOnlyNodeApi(listed(tables, /(?<=flat-namespace +_)\w+/g));
  });

  it('loads on macOS 11 with the system library alone, and can be signed', async () => {
    const headers = await dump('--macho', '--private-headers', path);
    expect(listed(headers, /(?<=LC_LOAD_DYLIB\n.*\n +name )\S+/g)).toEqual([
      '/usr/lib/libSystem.B.dylib',
    ]);
    expect(headers).toContain('minos 11.0');
    // Apple Silicon loads nothing unsigned; `codesign` needs room for a load command of its own.
    if (arch === 'arm64') expect(headers).toContain('LC_CODE_SIGNATURE');
    const [commandBytes] = listed(headers, /(?<=DYLIB +\d+ +)\d+/g);
    const [codeOffset] = listed(headers, /(?<=sectname __text\n(.*\n){3} +offset )\d+/g);
    expect(codeOffset - commandBytes).toBeGreaterThanOrEqual(0x1000);
  });
});
