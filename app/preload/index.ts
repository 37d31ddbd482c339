import { contextBridge, ipcRenderer } from 'electron';
import { FRAME_CHANNEL, WINDOW_CHANNEL, type WindowPort } from '../api/window-port.ts';

const port: WindowPort = {
  send: (message) => ipcRenderer.send(WINDOW_CHANNEL, message),
  onMessage: (listener) => ipcRenderer.on(WINDOW_CHANNEL, (_event, message: string) => listener(message)),
  setFrame: (frame) => ipcRenderer.send(FRAME_CHANNEL, frame),
  onCommand: (listener) => ipcRenderer.on(FRAME_CHANNEL, (_event, id: string) => listener(id)),
};

contextBridge.exposeInMainWorld('mimiFleet', port);
