// Runs another app's main script, and reads its page once READY matches there. HIDE hides its window.
const { once } = require('node:events');
const { setTimeout } = require('node:timers/promises');
const { app } = require('electron');
const { inPage, runScenarios } = require('./scenarios.cjs');

const opened = once(app, 'browser-window-created');
require(process.env.APP_MAIN);

runScenarios({
  async text() {
    const [, window] = await opened;
    await once(window.webContents, 'did-finish-load');
    if (process.env.HIDE) window.hide();
    while (!(await inPage(window, `${process.env.READY}.test(document.body.innerText)`)))
      await setTimeout(100);
    return inPage(window, 'document.body.innerText');
  },
});
