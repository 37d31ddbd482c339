import type { ClientRequest } from 'node:http';
import { isIP } from 'node:net';

/** The system's repeats grow further and further apart, and the next round of calls is due by then. */
const UNANSWERED_MS = 2800;

/** For `ws`'s `finishRequest`: gives up early on an address that does not even take the connection. */
export function giveUpIfUnanswered(request: ClientRequest): void {
  request.once('socket', (socket) => {
    const giveUp = (): unknown =>
      socket.connecting && request.destroy(new Error('nothing takes the connection'));
    const wait = (): unknown => setTimeout(giveUp, UNANSWERED_MS).unref();
    // Looking up a name may take longer.
    if (isIP(request.host)) wait();
    else socket.once('lookup', wait);
  });
  request.end();
}
