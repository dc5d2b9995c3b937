/** Returns the last reading, so that the engine cannot drop the reads as unused. */
export type ReadLoop = (read: () => unknown, reads: number) => unknown;

export function sharedLoop(read: () => unknown, reads: number): unknown {
  let reading: unknown;
  for (let left = reads; left > 0; left--) reading = read();
  return reading;
}

let compiled = 0;

/**
 * A loop for one clock alone. A program reads one clock, and the engine tunes the call to it; a
 * call that has met several takes a slow path, which costs more than a native read itself.
 */
export function compileLoop(): ReadLoop {
  try {
    // The engine would share one loop among equal texts.
    const body = `let reading; while (reads-- > 0) reading = read(); return reading; // ${compiled++}`;
    return new Function('read', 'reads', body) as ReadLoop;
  } catch {
    // The host forbids making code from strings.
    return sharedLoop;
  }
}
