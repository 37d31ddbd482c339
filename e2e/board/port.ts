import { once } from 'node:events';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { SerialPort } from 'serialport';

export async function openPort(name: string): Promise<{ stream: Duplex; close(): void }> {
  if (name.startsWith('socket://')) {
    const { hostname, port } = new URL(name);
    const socket = connect({ host: hostname, port: Number(port), noDelay: true });
    await once(socket, 'connect');
    return { stream: socket, close: () => socket.destroy() };
  }
  // RTS without DTR resets the chip. Without `hupcl`, opening moves both lines alike and closing moves neither.
  const serial = new SerialPort({ path: name, baudRate: 115_200, hupcl: false });
  await once(serial, 'open');
  return { stream: serial, close: () => serial.isOpen && serial.close() };
}
