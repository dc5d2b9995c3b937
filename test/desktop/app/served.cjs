// The scenarios of serveClock(). Windows have Electron's defaults unless they say otherwise.
const { readdirSync, readlinkSync } = require('node:fs');
const { setTimeout } = require('node:timers/promises');
const { app, session } = require('electron');
const { serveClock } = require('tickwright/electron');
const { here, inPage, openWindow, reload, runScenarios } = require('./scenarios.cjs');

// Opened by a listener that is older than serveClock's own.
const firstWindow = new Promise((resolve) => app.once('ready', () => resolve(openWindow())));
serveClock();

const play = (window) => inPage(window, 'play(tickwright)');

function timerCount() {
  const isTimer = (descriptor) => {
    try {
      return readlinkSync(`/proc/self/fd/${descriptor}`).includes('timerfd');
    } catch {
      return false;
    }
  };
  return readdirSync('/proc/self/fd').filter(isTimer).length;
}

/** A port's closing reaches the main process a little later. */
async function untilTimerCount(count) {
  while (timerCount() !== count) await setTimeout(20);
  return count;
}

let idleTimers;

async function sendOnPort(messages) {
  const [hostile, neighbour] = [await openWindow({ contextIsolation: false }), await openWindow()];
  const reports = [inPage(hostile, `sendOnPort(${messages})`), play(neighbour)];
  return Promise.all(reports);
}

function refusal(options) {
  try {
    serveClock(options);
    return null;
  } catch (error) {
    return error.message;
  }
}

runScenarios({
  async defaults() {
    const window = await firstWindow;
    idleTimers = timerCount();
    const report = await play(window);
    const { sandbox, contextIsolation } = window.webContents.getLastWebPreferences();
    return { ...report, sandbox, contextIsolation, timers: timerCount() - idleTimers };
  },

  async strictPolicy() {
    const window = await openWindow();
    const inlineRan = await inPage(
      window,
      `document.head.append(Object.assign(document.createElement('script'), { text: 'ran = 1' }));
      'ran' in window`,
    );
    return { ...(await play(window)), inlineRan };
  },

  async hidden() {
    const window = await openWindow();
    window.hide();
    return inPage(window, 'stepWhileHidden()');
  },

  async reloads() {
    const window = await openWindow();
    for (let count = 0; count < 3; count++) {
      await inPage(window, 'startTicker()');
      await reload(window);
    }
    const report = await play(window);
    await untilTimerCount(idleTimers + 1);
    return report;
  },

  async severalWindows() {
    const windows = await Promise.all([1, 2, 3].map(() => openWindow()));
    await Promise.all(windows.map((window) => inPage(window, 'startTicker()')));
    await untilTimerCount(idleTimers + 3);
    windows.pop().destroy();
    const reports = await Promise.all(windows.map(play));
    for (const window of windows) window.destroy();
    await untilTimerCount(idleTimers);
    return reports;
  },

  async ownPreload() {
    const window = await openWindow({ preload: here('own-preload.cjs') });
    return { ...(await play(window)), own: await inPage(window, 'own') };
  },

  unsandboxed: async () => play(await openWindow({ sandbox: false })),
  exposed: async () => play(await openWindow({ preload: here('preload.cjs'), sandbox: false })),
  refusedExposure: async () => play(await openWindow({ preload: here('bundled-preload.cjs') })),
  otherSession: async () => play(await openWindow({ partition: 'unserved' })),
  error: async () => inPage(await openWindow(), 'throwInTicker()'),
  misuse: async () => inPage(await openWindow(), 'misuseWaker()'),
  junk: () => sendOnPort("[{ delay: 'soon' }, null, [1, -1]]"),
  flood: () => sendOnPort('Array.from({ length: 20000 }, (_, id) => [id, 1000])'),

  async closing() {
    const own = session.fromPartition('closing');
    const [first, second] = [serveClock({ session: own }), serveClock({ session: own })];
    const [waiting, idle] = [
      await openWindow({ session: own }),
      await openWindow({ session: own }),
    ];
    first.close();
    first.close();
    const whileOneIsOpen = await play(waiting);
    await inPage(waiting, 'void (pending = tickwright.sleep(tickwright.ms(300)))');
    second[Symbol.dispose]();
    await inPage(waiting, 'pending');
    const afterwards = [await play(waiting), await play(idle)];
    return { whileOneIsOpen, afterwards, preloads: own.getPreloadScripts() };
  },

  refusals: async () => [{ session: 'persist:game' }, session.defaultSession, null].map(refusal),
});
