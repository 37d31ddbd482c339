import { contextBridge, ipcRenderer } from 'electron';
import { WINDOW_CHANNEL, type WindowPort } from '../api/window-port.ts';

const port: WindowPort = {
  send: (message) => ipcRenderer.send(WINDOW_CHANNEL, message),
  onMessage: (listener) => ipcRenderer.on(WINDOW_CHANNEL, (_event, message: string) => listener(message)),
};

contextBridge.exposeInMainWorld('mimiFleet', port);
