require('electron').contextBridge.exposeInMainWorld('own', { sandboxed: process.sandboxed });
