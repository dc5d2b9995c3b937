const { contextBridge } = require('electron');
const { play } = require('./play.cjs');

require('./bridge-only.cjs');
contextBridge.exposeInMainWorld('playInPreload', () => play(require('tickwright')));
