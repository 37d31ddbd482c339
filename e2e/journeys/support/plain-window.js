import { app, BrowserWindow } from 'electron';

// A window with no preload script is a browser, for machines that have Electron and no other.
app.setPath('userData', process.env.PLAIN_WINDOW_PROFILE);
void app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 800 }).loadURL('about:blank'));
