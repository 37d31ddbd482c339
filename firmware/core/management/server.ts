import type { Board } from '../board/board.ts';
import { Connection } from './connection.ts';

/** A board has few sockets and one thread, so a stranger gets little of either. */
const UNPAIRED_MS = 8000;
const UNPAIRED_MESSAGE_BYTES = 1024;
const UNPAIRED_MESSAGES = 64;

const POLICY_VIOLATION = 1008;

export function serveManagement(board: Board): void {
  board.sockets.serve('management', (socket, { origin }) => {
    const close = (reason: string): void => socket.close(POLICY_VIOLATION, reason);
    if (origin) {
      close('Web pages may not manage a board.');
      return null;
    }
    const connection = new Connection(board, {
      atConsole: false,
      send: (frame) => socket.send(frame),
      close,
    });
    const stopDeadline = board.timers.after(UNPAIRED_MS, () => close('Not authenticated in time.'));
    connection.onClose(stopDeadline);
    let messages = 0;
    return {
      onMessage(frame, size) {
        if (connection.name === null && (size > UNPAIRED_MESSAGE_BYTES || ++messages > UNPAIRED_MESSAGES)) {
          return close('Authenticate first.');
        }
        connection.receive(frame);
        if (connection.name !== null) stopDeadline();
      },
      onClose: () => connection.closed(),
    };
  });
}
