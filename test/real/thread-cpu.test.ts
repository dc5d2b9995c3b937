import { expect, it } from 'vitest';
import { printed, runNode } from './run-node.ts';

const run = (source) =>
  runNode(['-e', `const { block, threadCpuNs } = require('node-gyp-build')('.'); ${source}`]);

if (process.platform === 'win32') {
  it("has no reading of a thread's CPU time", async () => {
    expect(await run('console.log(threadCpuNs())')).toEqual(printed('NaN'));
  });
} else {
  it("counts a thread's work, but neither its naps nor the work of another thread", async () => {
    const source = `
      const processNs = () => { const { user, system } = process.cpuUsage(); return (user + system) * 1000 };
      const [startNs, processStartNs] = [threadCpuNs(), processNs()];
      while (processNs() - processStartNs < 1e8);
      const workedNs = threadCpuNs() - startNs;
      console.log(workedNs > 2e7, workedNs < processNs() - processStartNs + 2e7);

      new (require('node:worker_threads').Worker)('for (;;);', { eval: true }).unref();
      const [napStartNs, processNapStartNs] = [threadCpuNs(), processNs()];
      while (processNs() - processNapStartNs < 2e8) block(1e8);
      console.log(threadCpuNs() - napStartNs < 5e7);`;
    expect(await run(source)).toEqual(printed('true true', 'true'));
  });
}
