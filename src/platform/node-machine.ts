import { cpus, release } from 'node:os';
import type { Machine } from './platform.ts';

export function describeNodeMachine(): Machine {
  const processors = cpus();
  const runtime = ['electron', 'bun', 'deno'].find((name) => name in process.versions) ?? 'node';
  return {
    os: process.platform,
    release: release(),
    arch: process.arch,
    cpu: processors[0]?.model.trim() ?? '',
    cores: processors.length,
    runtime: `${runtime} ${process.versions[runtime]}`,
  };
}
