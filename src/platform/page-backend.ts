import { BRIDGE_KEY, BRIDGE_VERSION, type Bridge } from './bridge.ts';

const ON_PERFORMANCE = 'using performance.now()';

/** The Electron bridge if the page has a working one, and in any case the reason. */
export function findBridge(): Pick<Bridge, 'reason' | 'clock'> {
  const bridge = (globalThis as { [BRIDGE_KEY]?: Bridge })[BRIDGE_KEY];
  if (bridge?.version === BRIDGE_VERSION) {
    return bridge.clock ? bridge : { reason: `${bridge.reason}; ${ON_PERFORMANCE}` };
  }
  if (bridge !== undefined) {
    return { reason: `the preload has another version of tickwright; ${ON_PERFORMANCE}` };
  }
  const cause = globalThis.navigator?.userAgent?.includes('Electron')
    ? 'this page has no bridge: call exposeClock() in a preload with sandbox: false'
    : 'the browser entry cannot load the addon';
  return { reason: `${cause}; ${ON_PERFORMANCE}` };
}
