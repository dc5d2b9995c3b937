import { execFileSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Outside the checkout, so that clones share their tools and `git clean` spares them. */
export const CACHE: string = resolve(
  process.env.TICKWRIGHT_TOOLS ?? join(homedir(), '.cache', 'tickwright'),
);

/** Test files run side by side, and may ask for one tool at the same moment. */
export function withLock(name: string, work: () => void): void {
  mkdirSync(CACHE, { recursive: true });
  const lock = openSync(join(CACHE, `${name}.lock`), 'w');
  try {
    // The lock belongs to the open file, so it outlives `flock` and ends with this process.
    execFileSync('flock', ['3'], { stdio: ['ignore', 'ignore', 'inherit', lock] });
    work();
  } finally {
    closeSync(lock);
  }
}

/** A folder in the cache, which `fill` creates once. An interrupted `fill` starts over. */
export function cachedFolder(name: string, fill: (folder: string) => void): string {
  const folder = join(CACHE, name);
  const finished = join(folder, '.finished');
  withLock(name, (): void => {
    if (existsSync(finished)) return;
    console.error(`Installing ${name} in ${CACHE}`);
    rmSync(folder, { recursive: true, force: true });
    fill(folder);
    writeFileSync(finished, '');
  });
  return folder;
}
