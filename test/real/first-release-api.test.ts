import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';

/** Programs make values of these types, which a new required member would break. */
const MADE_BY_PROGRAMS = /^(Clock|Wakeup|FrameScreen|LoopSnapshot|\w+Options)$/;

const printer = ts.createPrinter({ removeComments: true });

/** The declarations, their members and the exported names, each under a key such as "Timer.stop". */
function partsOf(text) {
  // The bundler numbers a name that it has met elsewhere, and exports it under its own.
  const plain = text.replace(/(\w+)\$\d+( as \1\b)?/g, '$1');
  const source = ts.createSourceFile('api.d.ts', plain, ts.ScriptTarget.Latest, true);
  const print = (node) => printer.printNode(ts.EmitHint.Unspecified, node, source);
  const parts = [];
  for (const node of source.statements) {
    if (ts.isExportDeclaration(node)) {
      for (const element of node.exportClause.elements) {
        parts.push({ key: `export ${element.name.text}`, text: '', node: element });
      }
      continue;
    }
    const owner = (node.declarationList?.declarations[0] ?? node).name?.text;
    parts.push({ key: owner, text: node.members ? print(node).split('{')[0] : print(node), node });
    for (const member of node.members ?? []) {
      const name = member.name?.getText() ?? 'constructor';
      if (name !== '#private')
        parts.push({ key: `${owner}.${name}`, text: print(member), node: member, owner });
    }
  }
  return parts;
}

/** Whether `newer` is `older` with words put in, as a wider union or a further parameter is. */
function onlyInserts(older, newer) {
  const words = (text) => text.match(/"[^"]*"|\w+|\S/g) ?? [];
  const rest = words(newer).values();
  return words(older).every((word) => {
    for (const candidate of rest) if (candidate === word) return true;
    return false;
  });
}

const isRequired = ({ questionToken, dotDotDotToken }) => !questionToken && !dotDotDotToken;
const requiredParameters = ({ parameters = [] }) => parameters.filter(isRequired).length;

/** All that could break a program which compiled against the older types. */
function breaksBetween(olderText, newerText) {
  const [older, newer] = [olderText, newerText].map(partsOf);
  const isKept = (old) =>
    newer.some(
      ({ key, text, node }) =>
        key === old.key &&
        onlyInserts(old.text, text) &&
        requiredParameters(node) <= requiredParameters(old.node) &&
        (ts.isSetAccessor(node) || !isWeaker(old, text)),
    );
  const isNewlyRequired = ({ key, owner = '', node }) =>
    MADE_BY_PROGRAMS.test(owner) &&
    isRequired(node) &&
    older.some((old) => old.key === owner) &&
    !older.some((old) => old.key === key);
  return [
    ...older.filter((old) => !isKept(old)).map(({ key }) => `${key} is gone or changed`),
    ...newer.filter(isNewlyRequired).map(({ key }) => `${key} is new and required`),
  ];
}

/** Whether a result may now be missing, or a field is now read-only. */
function isWeaker({ owner = '', node, text }, newerText) {
  if (owner.endsWith('Options')) return false;
  // What follows a function's parameters, or all of a field.
  const count = (whole) =>
    whole.slice(node.parameters ? whole.lastIndexOf('):') : 0).match(/null|undefined|\?|readonly/g)
      ?.length ?? 0;
  return count(newerText) > count(text);
}

const released = (name) => readFileSync(`test/fixtures/first-release/${name}.api.txt`, 'utf8');

it.each([
  ['tickwright', 'dist/node/index.d.cts'],
  ['electron', 'dist/node/electron.d.cts'],
])('the public types of %s have only been added to since the first release', (name, path) => {
  expect(breaksBetween(released(name), readFileSync(path, 'utf8'))).toEqual([]);
});

describe('the comparison', () => {
  const api = released('tickwright');

  it.each([
    ['    pause(): void;\n', '', 'GameLoop.pause is gone or changed'],
    ['    set scale(scale: number);\n', '', 'Timer.scale is gone or changed'],
    ['  substeps,\n', '', 'export substeps is gone or changed'],
    ['"wrap" | "drop"', '"wrap"', 'LongStepPolicy is gone or changed'],
    ['perSeconds?: number', 'perSeconds: number', 'hz is gone or changed'],
    ['jump(span: GameTime', 'jump(span: GameTime, by: 1', 'ManualClock.jump is gone or changed'],
    ['get fps(): number', 'get fps(): number | null', 'FrameStats.fps is gone or changed'],
    ['readonly alpha:', 'readonly alpha?:', 'Frame.alpha is gone or changed'],
    ['interface Clock {', 'interface Clock { id: 1;', 'Clock.id is new and required'],
  ])('finds %j changed to %j', (from, to, found) => {
    expect(breaksBetween(api, api.replace(from, to))).toEqual([found]);
  });

  it.each([
    ['"wrap" | "drop"', '"wrap" | "hold" | "drop"'],
    ['jump(span: GameTime', 'jump(span: GameTime, by?: 1'],
    ['interface Frame {', 'interface Frame { id: 1;'],
    ['interface TimerOptions {', 'interface TimerOptions { id?: 1;'],
  ])('allows %j to become %j', (from, to) => {
    expect(api).toContain(from);
    expect(breaksBetween(api, api.replace(from, to))).toEqual([]);
  });
});
