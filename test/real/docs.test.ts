import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import ts from 'typescript';
import { expect, it } from 'vitest';

const PAGES = [
  'README.md',
  'examples/README.md',
  'examples/electron/README.md',
  ...readdirSync('docs', { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
// Inside the package, so that 'tickwright' is the built one.
const SAMPLES = '.cache/samples';

const read = (path) => readFileSync(path, 'utf8');

it('has code samples that type-check against the built package', () => {
  rmSync(SAMPLES, { recursive: true, force: true });
  mkdirSync(SAMPLES, { recursive: true });
  const files = PAGES.flatMap((page, number) =>
    [...read(page).matchAll(/^```ts\r?\n(.*?)^```/gms)].map(([, code], index) => {
      const file = join(SAMPLES, `${number}-${basename(page)}-${index + 1}.mts`);
      writeFileSync(file, code);
      return file;
    }),
  );
  const settings = {
    strict: true,
    target: 'es2022',
    module: 'nodenext',
    types: ['node'],
    skipLibCheck: true,
  };
  const { options } = ts.convertCompilerOptionsFromJson(settings, '.');
  const problems = ts.getPreEmitDiagnostics(ts.createProgram(files, options));
  expect(files.length).toBeGreaterThan(10);
  expect(ts.formatDiagnostics(problems, ts.createCompilerHost(options))).toBe('');
});

it.each(PAGES)('%s links only to files and headings that exist', (page) => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
