import type { WebContents } from 'electron';
import { EventEmitter } from 'node:events';
import type { TextChannel } from '../api/channel.ts';
import { WINDOW_CHANNEL } from '../api/window-port.ts';
import { onPageMessage } from './confinement.ts';

/** The preload port, from this side. It outlasts a reload, so that a demo does too. */
export function pageChannel(contents: WebContents): TextChannel {
  const events = new EventEmitter<{ close: [] }>();
  contents.once('destroyed', () => events.emit('close'));
  return {
    send(message) {
      if (!contents.isDestroyed()) contents.send(WINDOW_CHANNEL, message);
    },
    onMessage(listener) {
      onPageMessage(contents, WINDOW_CHANNEL, (message) => {
        if (typeof message === 'string') listener(message);
      });
    },
    onClose: (listener) => events.on('close', listener),
    close: () => contents.reload(),
  };
}
