// What is done only on a terminal: colour, and a progress bar.

type Stream = Pick<NodeJS.WriteStream, 'isTTY'>;

const BAR_LENGTH = 25;

function isTerminal(stream: Stream, env: NodeJS.ProcessEnv): boolean {
  return Boolean(stream.isTTY) && env.TERM !== 'dumb';
}

export function takesColour(stream: Stream, env: NodeJS.ProcessEnv): boolean {
  return isTerminal(stream, env) && !env.NO_COLOR;
}

/** Runs a task under a progress bar, which is drawn only on a terminal and leaves no trace. */
export async function withProgress<Result>(
  task: (onProgress: (fraction: number) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  if (!isTerminal(stderr, process.env)) return task(() => {});
  let shown = '';
  const erase = (): void => void stderr.write('\r\x1b[K');
  const interrupt = (): void => {
    erase();
    // Dying of the signal, and not just exiting, is what tells a shell to stop its script too.
    process.kill(process.pid, 'SIGINT');
  };
  process.once('SIGINT', interrupt);
  try {
    return await task((fraction) => {
      const bar = '#'.repeat(Math.floor(fraction * BAR_LENGTH)).padEnd(BAR_LENGTH, '.');
      const line = `\rMeasuring [${bar}] ${Math.floor(fraction * 100)}%`;
      if (line !== shown) stderr.write(line);
      shown = line;
    });
  } finally {
    process.off('SIGINT', interrupt);
    erase();
  }
}
