import { join } from 'node:path';
import { app, BrowserWindow } from 'electron';

app.whenReady().then(async () => {
  const webPreferences = { preload: join(__dirname, 'preload.cjs'), sandbox: false };
  const window = new BrowserWindow({ webPreferences });
  await window.loadFile(join(__dirname, 'index.html'));
  window.hide();
  console.log(JSON.stringify(await window.webContents.executeJavaScript('measure()')));
  app.quit();
});
