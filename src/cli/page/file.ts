// Where a page may be written. Only a page of ours is replaced: a slip such as
// `report --html before.json after.json` must not cost a recording.

import {
  accessSync,
  closeSync,
  constants,
  openSync,
  readFileSync,
  readSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import type { Summary } from '../summary.ts';
import type { Figure } from './figure.ts';
import { opensPage, renderPage } from './render.ts';

/** Reaches past any page's title. */
const OPENING_BYTES = 1024;

/** Touches nothing, so that an interrupted run leaves neither an empty file nor a lost one. */
export function checkPagePath(path: string): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory() || /[\\/]$/.test(path)) throw new Error(`${path} names a folder`);
  if (!existing && !statSync(dirname(path)).isDirectory()) {
    throw new Error(`${dirname(path)} is not a folder`);
  }
  // A pipe or a terminal has nothing to lose, and nor has an empty file, as `mktemp` makes.
  if (existing?.isFile() || existing?.isBlockDevice()) {
    const opening = openingOf(path);
    if (opening !== '' && !opensPage(opening)) {
      throw new Error(
        `${path} exists and is not a tickwright page, so it is kept: name another file after --html`,
      );
    }
  }
  accessSync(existing ? path : dirname(path), constants.W_OK);
}

export function writePage(path: string, summary: Summary, figures: readonly Figure[]): void {
  const built = (name: string): string => readFileSync(`${__dirname}/${name}`, 'utf8');
  const assets = { script: built('plots.iife.js'), style: built('plots.css') };
  const page = renderPage(summary, figures, assets);
  // Again, since a measurement can take an hour.
  checkPagePath(path);
  writeFileSync(path, page);
}

function openingOf(path: string): string {
  const bytes = new Uint8Array(OPENING_BYTES);
  const file = openSync(path, 'r');
  try {
    return new TextDecoder().decode(bytes.subarray(0, readSync(file, bytes)));
  } finally {
    closeSync(file);
  }
}
