'use strict';
// The install step. It never fails: without the addon the package runs on its fallback, and
// `tickwright doctor` says why. Plain JavaScript, because it runs before anything is built.

const childProcess = require('node:child_process');
const path = require('node:path');

const root = path.join(__dirname, '..');

/**
 * In a child process, because a damaged file can crash whoever loads it.
 * @returns {boolean}
 */
function addonLoads() {
  const check = "process.exitCode = require('node-gyp-build')('.').openSource ? 0 : 1";
  return childProcess.spawnSync(process.execPath, ['-e', check], { cwd: root }).status === 0;
}

/** @returns {boolean} */
function buildFromSource() {
  // Package managers put their own node-gyp on PATH; on Windows it is a .cmd, which needs a shell.
  return (
    childProcess.spawnSync('node-gyp rebuild', { cwd: root, shell: true, stdio: 'inherit' })
      .status === 0
  );
}

const sourceWanted = process.env.npm_config_build_from_source === 'true';
if ((sourceWanted || !addonLoads()) && !buildFromSource()) {
  console.warn(
    'tickwright: the addon could not be built. `tickwright doctor` says what is in use.',
  );
}
