import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';

const ENTRIES = [
  ['tickwright', 'dist/node/index.d.cts'],
  ['electron', 'dist/node/electron.d.cts'],
  ['overlay', 'dist/browser/overlay.d.cts'],
];

const isPrivate = (node) =>
  node.name?.text === '#private' || ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private;

function declarationsOf(source) {
  const top = source.statements.filter(
    (node) => !ts.isExportDeclaration(node) && !ts.isImportDeclaration(node),
  );
  const nameOf = (node) => (node.declarationList?.declarations[0] ?? node).name.text;
  return top.map((node) => [nameOf(node), node]).sort(([a], [b]) => (a < b ? -1 : 1));
}

describe.each(ENTRIES)('the public types of %s', (name, path) => {
  // The bundler numbers a name that it has met elsewhere, and exports it under its own.
  const text = readFileSync(path, 'utf8').replace(/(\w+)\$\d+( as \1\b)?/g, '$1');
  const source = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);

  // Whatever is in the report stays for good. After adding to it on purpose, run vitest with -u.
  it('match the committed report', async () => {
    const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
    const nodes = [
      ...declarationsOf(source).map(([, node]) => node),
      ...source.statements.filter(ts.isExportDeclaration),
    ];
    const report = nodes.map(
      (node) => `${printer.printNode(ts.EmitHint.Unspecified, node, source)}\n`,
    );
    await expect(report.join('\n').replace(/(?<=^export \{.*),/gm, ',\n ')).toMatchFileSnapshot(
      `../../api/${name}.api.txt`,
    );
  });

  it('have a doc comment on every declaration and member', () => {
    const bare = declarationsOf(source).flatMap(([owner, node]) => {
      const members = (node.members ?? []).filter(
        (member) =>
          !isPrivate(member) && !ts.isConstructorDeclaration(member) && !ts.isSetAccessor(member),
      );
      return [node, ...members]
        .filter((part) => !part.jsDoc)
        .map((part) => `${owner} ${part.name?.getText()}`);
    });
    expect(bare).toEqual([]);
  });
});
