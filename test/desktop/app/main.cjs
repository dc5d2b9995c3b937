// Runs the scenario that SCENARIO names, and prints its result as JSON.
const { once } = require('node:events');
const { join } = require('node:path');
const { setTimeout } = require('node:timers/promises');
const { app, BrowserWindow, utilityProcess } = require('electron');
const { play } = require('./play.cjs');

const here = (name) => join(__dirname, name);
const inPage = (window, source) => window.webContents.executeJavaScript(source);

async function open(webPreferences = {}) {
  const window = new BrowserWindow({
    webPreferences: { preload: here('preload.cjs'), sandbox: false, ...webPreferences },
  });
  await window.loadFile(here('index.html'));
  return window;
}

const playIn = async (webPreferences) => inPage(await open(webPreferences), 'play(tickwright)');

/** Runs another app's main script, and reads its page once `ready` holds there. */
async function watchApp() {
  require(process.env.APP_MAIN);
  const [, window] = await once(app, 'browser-window-created');
  await once(window.webContents, 'did-finish-load');
  while (!(await inPage(window, `${process.env.READY}.test(document.body.innerText)`)))
    await setTimeout(100);
  return inPage(window, 'document.body.innerText');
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
  watchApp,

  async reload() {
    const window = await open();
    for (let reload = 0; reload < 3; reload++) {
      await inPage(window, 'startTicker()');
      window.reload();
      await once(window.webContents, 'did-finish-load');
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

app.on('render-process-gone', (_event, _contents, { reason }) => {
  if (reason !== 'clean-exit') finish(1, `a renderer is gone: ${reason}`);
});
app.on('window-all-closed', () => {});

function finish(status, result) {
  process.stdout.write(`${JSON.stringify(result)}\n`, () => app.exit(status));
}

app
  .whenReady()
  .then(scenarios[process.env.SCENARIO])
  .then(
    (result) => finish(0, result),
    (error) => finish(1, String(error.stack ?? error)),
  );
