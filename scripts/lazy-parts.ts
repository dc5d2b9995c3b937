// Parsing is most of what the package adds to the start of a program. So in Node, the inner modules
// of some folders of src/ are files of their own, read when a function that uses them is first run.
//
// The bundler cuts the chunks, and this links them. A part is a function of what it takes from the
// entry: if it required the entry instead, it would get another copy after `jest.resetModules()`.

import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { build, type InlineConfig } from 'tsdown';

export const LAZY_FOLDERS: readonly string[] = ['probe', 'follow', 'record', 'loop'];

/** The modules that a folder's index takes public values from have to be there at the import. */
function chunkOf(path: string, entry: string): string | null {
  if (path.replaceAll('\\', '/').endsWith(entry)) return null;
  const [folder, file] = [basename(dirname(path)), basename(path)];
  if (!LAZY_FOLDERS.includes(folder) || file === 'index.ts') return 'core';
  const index = readFileSync(`src/${folder}/index.ts`, 'utf8');
  return new RegExp(`^export \\{[^}]*\\} from './${file}'`, 'm').test(index) ? 'core' : folder;
}

const REQUIRE_CHUNK = /^const require_\w+ = require\("\.\/[\w-]+\.cjs"\);\n/gm;
const USE_OF_CORE = /\brequire_core\.([\w$]+)/g;
const EXPORT =
  /^Object\.defineProperty\(exports, "([\w$]+)", \{\n[^}]*return ([\w$]+);\n\t\}\n\}\);\n?/gm;

interface Chunk {
  /** Without its imports of other chunks, and without its exports. */
  readonly body: string;
  /** The variable behind each name that it exports. */
  readonly exported: ReadonlyMap<string, string>;
}

function parseChunk(code: string): Chunk {
  const exported = new Map<string, string>();
  const body = code.replace(REQUIRE_CHUNK, '').replace(EXPORT, (_, name, variable) => {
    exported.set(name, variable);
    return '';
  });
  return { body, exported };
}

function canChange(name: string, { body, exported }: Chunk): boolean {
  return [' ', ';'].some((end) => body.includes(`\nlet ${exported.get(name)}${end}`));
}

function objectOf(names: Iterable<string>, chunk: Chunk): string {
  const members = Array.from(names, (name) => {
    const variable = chunk.exported.get(name);
    return canChange(name, chunk)
      ? `get ${name}() { return ${variable}; }`
      : `${name}: ${variable}`;
  });
  return `{ ${members.join(', ')} }`;
}

/** The part's file, and the names that it takes from the core. */
function linkPart(part: Chunk, core: Chunk): { code: string; taken: Set<string> } {
  const taken = new Set<string>();
  const body = part.body.replace(USE_OF_CORE, (_, name) => {
    taken.add(name);
    return canChange(name, core) ? `$core.${name}` : `core$${name}`;
  });
  // Constants, so that hot code pays nothing for the cut.
  const constants = Array.from(taken, (name) => `${name}: core$${name}`).join(', ');
  const code = `module.exports = (function ($core) {
    const { ${constants} } = $core;
    ${body}
    return ${objectOf(part.exported.keys(), part)};
  });`;
  return { code, taken };
}

/** The CommonJS files of an entry by name: `index`, and one for each part. */
export async function buildWithLazyParts(
  entry: string,
  config: InlineConfig,
): Promise<Map<string, string>> {
  const [bundle] = await build({
    ...config,
    entry: { index: entry },
    format: 'cjs',
    fixedExtension: true,
    hash: false,
    write: false,
    inputOptions: { preserveEntrySignatures: 'allow-extension' },
    outputOptions: {
      codeSplitting: {
        includeDependenciesRecursively: false,
        groups: [{ name: (path: string): string | null => chunkOf(path, entry) }],
      },
    },
  });
  const chunks = new Map<string, Chunk>();
  for (const chunk of bundle?.chunks ?? []) {
    if (chunk.type === 'chunk') chunks.set(chunk.name, parseChunk(chunk.code));
  }
  const core = chunks.get('core') as Chunk;
  const files = new Map<string, string>();
  let loaders = '';
  // The bundler puts its own helpers in a chunk of their own, whatever it is told.
  const helpers = chunks.get('rolldown-runtime')?.body ?? '';
  let coreBody = helpers + core.body.replaceAll('require_rolldown_runtime.', '');

  for (const folder of LAZY_FOLDERS) {
    const { code, taken } = linkPart(chunks.get(folder) as Chunk, core);
    files.set(folder, code);
    loaders += `let part$${folder};
      function load$${folder}() {
        return part$${folder} ??= require('./${folder}.cjs')(${objectOf(taken, core)});
      }\n`;
    const use = new RegExp(`\\brequire_${folder}\\.([\\w$]+)`, 'g');
    coreBody = coreBody.replace(use, (_, name) => `(load$${folder}().${name})`);
  }

  const publicExports = (chunks.get('index') as Chunk).body.replace(
    USE_OF_CORE,
    (_, name) => core.exported.get(name) as string,
  );
  files.set('index', `${loaders}${coreBody}\n${publicExports}`);
  for (const [name, code] of files) {
    const unlinked = code.match(/\brequire_\w+\.[\w$]+/)?.[0];
    if (unlinked) throw new Error(`${name}.cjs uses ${unlinked}, but parts cannot use each other`);
  }
  return files;
}
