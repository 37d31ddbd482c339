import { once } from 'node:events';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

/** Opens a board's USB port until the test ends. */
export async function openConsole({ serial }: { serial: string }) {
  const { hostname, port } = new URL(serial);
  const socket = connect({ host: hostname, port: Number(port), noDelay: true });
  const chunks: Buffer[] = [];
  socket.on('data', (chunk: Buffer) => chunks.push(chunk));
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  socket.on('error', () => socket.destroy());
  return {
    socket,
    write: (input: string | Uint8Array) => void socket.write(input),
    /** All that the board has printed since the port was opened or last cleared. */
    text: () => Buffer.concat(chunks).toString(),
    clear: () => void chunks.splice(0),
  };
}
