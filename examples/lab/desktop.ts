import { join } from 'node:path';
import { app, BrowserWindow } from 'electron';

app.whenReady().then(() => {
  const webPreferences = { preload: join(__dirname, 'preload.cjs'), sandbox: false };
  const window = new BrowserWindow({
    width: 1280,
    height: 860,
    autoHideMenuBar: true,
    webPreferences,
  });
  return window.loadFile(join(__dirname, 'index.html'));
});
