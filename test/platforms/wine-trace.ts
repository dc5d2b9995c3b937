import { tool } from '../../scripts/tools/tool.ts';
import { wineSettings } from '../../scripts/tools/wine.ts';
import { succeed } from './execute.ts';

/** One list for all tests, because they run side by side and Wine has one such setting. */
const TRACED = [
  'timeBeginPeriod',
  'timeEndPeriod',
  'CreateWaitableTimerExW',
  'SetThreadPriority',
  'SetThreadInformation',
  'AvSetMmThreadCharacteristicsW',
  'AvRevertMmThreadCharacteristics',
];

/** Runs Windows Node. Its stderr has Wine's own trace of calls, so the package is not the only witness. */
export async function traceUnderWine(args, { cwd, env = {} }) {
  const wine = tool('wine');
  const setting = ['/v', 'RelayInclude', '/d', TRACED.join(';'), '/f'];
  await succeed([wine, 'reg', 'add', 'HKCU\\Software\\Wine\\Debug', ...setting], {
    env: wineSettings(),
  });
  return succeed([wine, tool('node-windows'), ...args], {
    cwd,
    env: { ...wineSettings(), WINEDEBUG: '-all,+relay', ...env },
  });
}
