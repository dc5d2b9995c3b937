import { readdirSync } from 'node:fs';

export interface Handles {
  readonly threads: number;
  readonly descriptors: number;
}

export function countHandles(): Handles {
  return {
    threads: readdirSync('/proc/self/task').length,
    descriptors: readdirSync('/proc/self/fd').length,
  };
}

export function liveHeapMb(): number {
  // Twice, because the memory of the typed arrays that one collection frees is counted until the next.
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}
