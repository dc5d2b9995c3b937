const { once } = require('node:events');
const { join } = require('node:path');
const { setTimeout } = require('node:timers/promises');
const { app, BrowserWindow } = require('electron');

/** Only a hang takes this long. */
const LONGEST_SCENARIO_MS = 60_000;

exports.here = (name) => join(__dirname, name);
exports.inPage = (window, source) => window.webContents.executeJavaScript(source);

exports.openWindow = async (webPreferences) => {
  const window = new BrowserWindow({ webPreferences });
  await window.loadFile(exports.here('index.html'));
  return window;
};

exports.reload = (window) => {
  window.reload();
  return once(window.webContents, 'did-finish-load');
};

function finish(status, result) {
  process.stdout.write(`${JSON.stringify(result)}\n`, () => app.exit(status));
}

/** Runs them one after another, and prints the `result` or the `failure` of each as JSON. */
exports.runScenarios = async (scenarios) => {
  app.on('render-process-gone', (_event, _contents, { reason }) => {
    if (reason !== 'clean-exit') finish(1, `a renderer is gone: ${reason}`);
  });
  // Electron would show a dialog, and wait.
  process.on('uncaughtException', (error) => finish(1, error.stack));
  app.on('window-all-closed', () => {});
  await app.whenReady();
  const outcomes = {};
  for (const [name, scenario] of Object.entries(scenarios)) {
    outcomes[name] = await Promise.race([
      scenario().then(
        (result) => ({ result }),
        (error) => ({ failure: String(error.stack ?? error) }),
      ),
      setTimeout(LONGEST_SCENARIO_MS, { failure: 'it hangs' }),
    ]);
    for (const window of BrowserWindow.getAllWindows()) window.destroy();
  }
  finish(0, outcomes);
};
