import type { Board } from '../../board/board.ts';
import type { Cancellation } from '../../board/cancellation.ts';
import { messageOf } from '../../board/text.ts';
import type { Endpoint } from './api.ts';
import { createFragmentJoiner } from './fragments.ts';
import { decodeFeishuFrame, encodePing } from './frames.ts';

const DEFAULT_PING_SECONDS = 120;
/** For the handshake, and for the answer to a ping. */
const SILENCE_MS = 30_000;

export interface LinkHandlers {
  /** A frame came, so the link works. */
  onHeard: () => void;
  /** The event is acknowledged once this returns. */
  onEvent: (json: string) => void;
}

/** Holds Feishu's long connection, and rejects when it ends. */
export function runLink(
  board: Board,
  endpoint: Endpoint,
  cancellation: Cancellation,
  { onHeard, onEvent }: LinkHandlers,
): Promise<never> {
  const { utf8 } = board.host;
  const ping = encodePing(Number(/[?&]service_id=(\d{1,10})/.exec(endpoint.URL)?.[1] ?? 0), utf8);
  const pingMs = (endpoint.ClientConfig?.PingInterval ?? DEFAULT_PING_SECONDS) * 1000;
  const join = createFragmentJoiner();

  return new Promise((_, reject) => {
    cancellation.throwIfCancelled();
    let stopPinging = (): void => undefined;
    const expectFrame = (): (() => void) =>
      board.timers.after(SILENCE_MS, () => socket.close(1001, 'no answer'));
    const sendPing = (): void => {
      socket.send(ping);
      stopWaiting();
      stopWaiting = expectFrame();
      stopPinging = board.timers.after(Math.max(pingMs, SILENCE_MS), sendPing);
    };
    const read = (bytes: Uint8Array): void => {
      const frame = decodeFeishuFrame(bytes, utf8);
      const payload = frame.headers.get('type') === 'event' ? join(frame) : null;
      if (!payload) return;
      onEvent(utf8.decode(payload));
      socket.send(frame.acknowledgement());
    };

    const socket = board.sockets.dial(endpoint.URL, {
      onOpen: sendPing,
      onMessage(bytes) {
        stopWaiting();
        onHeard();
        try {
          if (typeof bytes !== 'string') read(bytes);
        } catch (error) {
          board.log.warn('feishu', `Skipped a frame: ${messageOf(error)}`);
        }
      },
      onClose(reason) {
        stopPinging();
        stopWaiting();
        stopListening();
        reject(new Error(`The connection to Feishu ended${reason && `: ${reason}`}`));
      },
    });
    let stopWaiting = expectFrame();
    const stopListening = cancellation.onCancel(() => socket.close(1000, ''));
  });
}
