import { once } from 'node:events';
import PQueue from 'p-queue';
import WebSocket from 'ws';
import type { Host, HostEventHandler } from '../../../firmware/core/host.ts';
import { type FleetOptions, startVirtualFleet } from '../../../app/simulator/fleet.ts';
import type { VirtualBoard } from '../../../app/simulator/virtual-board.ts';
import { secondsFor } from '../harness.ts';

const BLOCK_BYTES = 8192;
export const AT_A_TIME = 9;

/** The board's side of ESPHome's method, on the same host and without TLS. It is turned into a script as it stands. */
function start(host: Host): HostEventHandler {
  let size = 0;
  let written = 0;
  host.sockets.listen('gateway');
  return (event, bytes = new Uint8Array()) => {
    if (event.type !== 'socket-message') return;
    if (event.binary) {
      host.slots.write(written, bytes);
      written += bytes.length;
    } else {
      size = Number(host.utf8.decode(bytes));
      host.slots.erase(0, Math.ceil(size / 4096) * 4096);
    }
    if (written === size) {
      host.slots.verify();
      host.slots.activate();
    }
    host.sockets.send(event.socket, 'ok');
    if (written === size) host.system.restart();
  };
}

async function upload({ host, gatewayPort }: VirtualBoard, image: Buffer): Promise<void> {
  const socket = new WebSocket(`ws://${host}:${gatewayPort}`);
  const acknowledged = (frame: string | Buffer): Promise<unknown> => {
    socket.send(frame);
    return once(socket, 'message');
  };
  await once(socket, 'open');
  await acknowledged(String(image.length));
  for (let at = 0; at < image.length; at += BLOCK_BYTES)
    await acknowledged(image.subarray(at, at + BLOCK_BYTES));
  socket.close();
}

/** The whole image, uncompressed, in acknowledged blocks. A board's reboot does not hold up the next upload. */
export async function runBaseline(
  image: Buffer,
  options: FleetOptions,
): Promise<{ written: number; rebooted: number }> {
  const bundle = `var firmware = { start: ${start.toString()} };`;
  const fleet = await startVirtualFleet({ ...options, bundle, light: true, paced: true, mdns: false });
  const reboots = Promise.all(fleet.boards.map((board) => board.nextBoot()));
  const uploads = fleet.boards.map((board) => () => upload(board, image));
  const written = await secondsFor(() => new PQueue({ concurrency: AT_A_TIME }).addAll(uploads));
  const rebooted = written + (await secondsFor(() => reboots));
  await fleet.close();
  return { written, rebooted };
}
