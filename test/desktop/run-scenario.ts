import { join } from 'node:path';
import { electronCommand } from '../../scripts/tools/electron-command.ts';
import { jsonOf } from '../platforms/execute.ts';

export const APP = join(import.meta.dirname, 'app');

/** Runs a scenario of app/main.cjs, from a copy of that folder. */
export function runScenario(version, folder, name, env = {}) {
  return jsonOf(electronCommand(version, join(folder, 'main.cjs')), {
    env: { SCENARIO: name, ...env },
  });
}

/** The text of the page that an app's main script opens, once it matches `ready`. */
export function pageTextOf(version, main, ready) {
  return runScenario(version, APP, 'watchApp', { APP_MAIN: main, READY: String(ready) });
}
