import { randomInt } from 'node:crypto';
import {
  type ConsoleCodec,
  decodeConsoleFrame,
  encodeConsoleFrame,
} from '../../../../firmware/protocol/console-frames.ts';
import { HEARTBEAT_MS } from '../../../../firmware/protocol/constants.ts';
import { Allowance } from '../../allowance.ts';
import { inBackground } from '../../background.ts';
import type { Link } from '../link.ts';
import type { ConsoleLog } from '../serial/console-text.ts';
import type { Attachment } from '../serial/ports.ts';
import { toManagedLink } from './managed-link.ts';
import { RpcConnection, UTF8 } from './rpc-connection.ts';

const FIRST_ANSWER_MS = 5000;

export const CODEC: ConsoleCodec = {
  ...UTF8,
  toBase64: (bytes) => Buffer.from(bytes).toString('base64'),
  fromBase64: (text) => Buffer.from(text, 'base64'),
};

/** A link over the console, where the cable is the credential. It leaves the console when it closes. */
export async function openUsbLink(attachment: Attachment): Promise<Link> {
  const { events, port, traffic } = attachment.console;
  const hangUp = (): void => connection.close(attachment.console.fault);
  const receive = (line: string): void => {
    const frame = decodeConsoleFrame(line, CODEC);
    if (frame !== null && connection.receive(frame)) traffic.excuse(line.length);
  };
  const connection = new RpcConnection(
    {
      send: (frame) => void port.write(encodeConsoleFrame(frame, CODEC)).catch(hangUp),
      close: () => {
        events.off('frame', receive).off('close', hangUp);
        attachment.leave();
      },
    },
    // A console has no connections, so answers to an earlier link's calls may still come.
    randomInt(2 ** 30),
  );
  events.on('frame', receive).on('close', hangUp);

  try {
    const status = await connection.call('status', {}, { timeoutMs: FIRST_ANSWER_MS });
    const { address } = await connection.call('endpoint', {});
    // These calls keep the session open, and show a reboot, through which a port can stay up.
    const check = (): void => {
      const asked = connection.call('status', {}).then(
        ({ bootId }) => (bootId === status.bootId ? undefined : hangUp()),
        // The link's keeper deals with silence.
        () => undefined,
      );
      inBackground('Checking a USB link', asked);
    };
    const boots = new Allowance({ burst: 4, perSecond: 1 });
    const checkIfBooted = ({ text }: ConsoleLog): void =>
      text.startsWith('MimiClaw ready') && boots.take(1) ? check() : undefined;
    const timer = setInterval(check, HEARTBEAT_MS);
    events.on('log', checkIfBooted);
    connection.events.on('close', () => {
      clearInterval(timer);
      events.off('log', checkIfBooted);
    });
    return toManagedLink(connection, status, { address, port: port.path });
  } catch (error) {
    hangUp();
    throw error;
  }
}
