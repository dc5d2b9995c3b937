import { type ExecFileSyncOptions, execFileSync } from 'node:child_process';

/** Installers talk a lot; what they said is shown only in the error of one that fails. */
export function installerOutput(
  command: string,
  args: string[],
  options: ExecFileSyncOptions = {},
): string {
  return execFileSync(command, args, {
    ...options,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: Number.POSITIVE_INFINITY,
  });
}
