import { join } from 'node:path';
import { app, BrowserWindow } from 'electron';

app.whenReady().then(() => {
  const window = new BrowserWindow({
    width: 480,
    height: 360,
    useContentSize: true,
    autoHideMenuBar: true,
    // The preload has to load the addon. Context isolation stays on, and Node integration off.
    webPreferences: { preload: join(__dirname, 'preload.cjs'), sandbox: false },
  });
  // A window without the sandbox is for this game's own page only.
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  return window.loadFile(join(__dirname, 'index.html'));
});
