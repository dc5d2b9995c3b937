import { tool } from './tool.ts';

/** The command that runs `command` on a virtual screen of its own. */
export function onOwnScreen(command: string[]): string[] {
  return [
    tool('xvfb-run'),
    '--auto-servernum',
    // Where the search starts: two test files that search from one number may take the same.
    `--server-num=${100 + (process.pid % 1000) * 10}`,
    '--server-args=-screen 0 1400x1000x24',
    ...command,
  ];
}
