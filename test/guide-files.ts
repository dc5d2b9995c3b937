import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The code blocks of one of docs/guides, as `{ language, code }`. */
export function blocksOf(guide) {
  const text = readFileSync(`docs/guides/${guide}.md`, 'utf8').replaceAll('\r\n', '\n');
  return Array.from(text.matchAll(/^```(\w+)\n(.*?)^```/gms), ([, language, code]) => ({
    language,
    code,
  }));
}

/** Saves each block whose first line is a comment with a file's name, as a reader would. */
export function saveFilesOf(guide, folder) {
  mkdirSync(folder, { recursive: true });
  for (const { code } of blocksOf(guide)) {
    const [, name] = /^(?:\/\/|<!--) ([\w.]+)(?: -->)?\n/.exec(code) ?? [];
    if (name) writeFileSync(join(folder, name), code);
  }
}
