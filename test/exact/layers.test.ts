import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, it } from 'vitest';

/** The folders of src/, from the top. A file imports only from its own and from later ones. */
const LAYERS = [
  ...['entry', 'cli', 'electron', 'overlay', 'probe', 'platform', 'sources', 'wake', 'record'],
  ...['loop', 'follow', 'stats', 'timers', 'wait', 'clock', 'host', 'time', 'check'],
];
/** The rest also runs in a page. */
const MAY_IMPORT_NODE = ['cli', 'electron', 'platform'];

const layerOf = (path) => (path.includes(sep) ? path.split(sep)[0] : 'entry');

const imports = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) =>
    Array.from(
      readFileSync(join('src', file), 'utf8').matchAll(/(?:from |import[ (])'([^']+)'/g),
      ([, specifier]) => ({ file, specifier }),
    ),
  );

it('has imports that point down the layers', () => {
  const local = imports.filter(({ specifier }) => specifier.startsWith('.'));
  const upward = local.filter(({ file, specifier }) => {
    const target = relative('src', join('src', dirname(file), specifier));
    if (target.startsWith('..')) return false;
    const from = LAYERS.indexOf(layerOf(file));
    return from < 0 || LAYERS.indexOf(layerOf(target)) < from;
  });
  expect(local).not.toEqual([]);
  expect(upward).toEqual([]);
});

it("keeps Node's modules out of what a page loads", () => {
  const strays = imports.filter(
    ({ file, specifier }) =>
      specifier.startsWith('node:') && !MAY_IMPORT_NODE.includes(layerOf(file)),
  );
  expect(strays).toEqual([]);
});
