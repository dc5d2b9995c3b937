// Runs the portable suites in a browser, for test/platforms/browser-engines.test.ts. That bundles
// them with the package's browser entry, and with page-assert.js in place of Node's module.
import clocks from './clocks.suite.js';
import page from './page.suite.js';
import { runSuites } from './run-suites.js';
import waiting from './waiting.suite.js';

const socket = new WebSocket(`ws://${location.host}/log`);
const log = (line) => socket.send(line);
addEventListener('error', ({ message }) => log(`FAIL  uncaught: ${message}`));
addEventListener('unhandledrejection', ({ reason }) => log(`FAIL  unhandled: ${reason}`));
socket.onopen = async () => {
  await runSuites({ clocks, waiting, page }, log);
  socket.close();
};
