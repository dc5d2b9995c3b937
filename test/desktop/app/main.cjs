// The scenarios of exposeClock(), and of the package in Electron's own processes.
const { once } = require('node:events');
const { setTimeout } = require('node:timers/promises');
const { utilityProcess } = require('electron');
const { play } = require('./play.cjs');
const { here, inPage, openWindow, reload, runScenarios } = require('./scenarios.cjs');

const open = (webPreferences = {}) =>
  openWindow({ preload: here('preload.cjs'), sandbox: false, ...webPreferences });
const playIn = async (webPreferences) => inPage(await open(webPreferences), 'play(tickwright)');

async function playDocumented(sandbox) {
  const window = await open({ preload: here('documented-preload.cjs'), sandbox });
  return { ...(await inPage(window, 'play(tickwright)')), own: await inPage(window, 'own') };
}

const scenarios = {
  main: () => play(require('tickwright')),
  utility: async () => (await once(utilityProcess.fork(here('utility.cjs')), 'message'))[0],
  preload: async () => inPage(await open(), 'playInPreload()'),
  page: () => playIn(),
  unisolated: () => playIn({ preload: here('bridge-only.cjs'), contextIsolation: false }),
  sandboxed: () => playIn({ preload: undefined, sandbox: true }),
  sandboxedPreload: () => playIn({ preload: here('bundled-preload.cjs'), sandbox: true }),
  bridge: async () => inPage(await open(), 'inspectBridge()'),
  error: async () => inPage(await open(), 'throwInTicker()'),
  worker: async () => inPage(await open(), 'diagnoseWorker()'),
  documented: () => playDocumented(false),
  documentedSandboxed: () => playDocumented(true),

  async reload() {
    const window = await open();
    for (let count = 0; count < 3; count++) {
      await inPage(window, 'startTicker()');
      await reload(window);
    }
    await inPage(window, 'startTicker()');
    const report = await inPage(window, 'play(tickwright)');
    window.close();
    await once(window, 'closed');
    await setTimeout(500);
    return report;
  },

  async hidden() {
    const window = await open();
    window.hide();
    return inPage(window, 'stepWhileHidden()');
  },
};

runScenarios(scenarios);
