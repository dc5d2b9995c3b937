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
  globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}
