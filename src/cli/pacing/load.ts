import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';

/** Runs a task beside `count` processes that each keep a core busy. */
export async function withLoad<Result>(
  count: number,
  task: () => Promise<Result>,
): Promise<Result> {
  const processes: ChildProcess[] = [];
  try {
    // One by one, so that a machine that is out of processes is asked for no more.
    while (processes.length < count) {
      const busy = fork(`${__dirname}/busy.cjs`, { execArgv: [], stdio: 'ignore' });
      processes.push(busy);
      await Promise.race([once(busy, 'message'), once(busy, 'exit')]);
      checkRunning(processes);
    }
    const result = await task();
    checkRunning(processes);
    return result;
  } finally {
    for (const busy of processes) busy.kill('SIGKILL');
  }
}

function checkRunning(processes: readonly ChildProcess[]): void {
  const end = processes
    .map(({ signalCode, exitCode }) => signalCode ?? exitCode)
    .find((code) => code !== null);
  if (end === undefined) return;
  throw new Error(`a process of the load ended early (${end}), so the figures would be wrong`);
}
