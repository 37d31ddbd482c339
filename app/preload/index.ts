import { contextBridge, ipcRenderer } from 'electron';
import { FRAME_CHANNEL, WINDOW_CHANNEL, type WindowPort } from '../api/window-port.ts';

/** Gives the page neither the event nor what `on` returns: both lead to `ipcRenderer`. */
function listen(channel: string, listener: (text: string) => void): void {
  ipcRenderer.on(channel, (_event, text: string) => listener(text));
}

const port: WindowPort = {
  send: (message) => ipcRenderer.send(WINDOW_CHANNEL, message),
  onMessage: (listener) => listen(WINDOW_CHANNEL, listener),
  setFrame: (frame) => ipcRenderer.send(FRAME_CHANNEL, frame),
  onCommand: (listener) => listen(FRAME_CHANNEL, listener),
};

contextBridge.exposeInMainWorld('mimiFleet', port);
