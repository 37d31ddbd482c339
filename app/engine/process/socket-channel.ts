import type { Socket } from 'node:net';
import type { TextChannel } from '../../api/channel.ts';

/** A client that has stopped reading, such as a suspended `logs --follow`, is dropped past this. */
const MAX_UNSENT_BYTES = 128 * 1024 * 1024;

/** One JSON message a line. Not `readline`, which also ends a line at a U+2028 within a string. */
export function socketChannel(socket: Socket): TextChannel {
  socket.setEncoding('utf8').on('error', () => socket.destroy());
  return {
    send(message) {
      if (socket.writableLength > MAX_UNSENT_BYTES) socket.destroy();
      else if (socket.writable) socket.write(`${message}\n`);
    },
    onMessage(listener) {
      let unfinished = '';
      socket.on('data', (chunk: string) => {
        const lines = chunk.split('\n');
        lines[0] = unfinished + (lines[0] ?? '');
        unfinished = lines.pop() ?? '';
        lines.forEach((line) => listener(line));
      });
    },
    onClose: (listener) => socket.on('close', listener),
    close: () => socket.end(),
  };
}
