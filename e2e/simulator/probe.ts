import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import type { Host } from '../../firmware/core/host.ts';
import { type BoardOptions, startBoard, type TestBoard } from '../support/board.ts';

/**
 * A bundle with no logic of its own, so that these tests see the host alone. Its gateway runs each text frame
 * as a function of the host, the events so far and the last binary frame, and answers with the result.
 */
export const PROBE = `
  const entry = (mode) => (host) => {
    const events = [];
    let attachment;
    host.log.write('I', 'probe', mode);
    host.sockets.listen('gateway');
    if (host.settings.get('probe', mode, 'string') === 'crash') throw new Error('told to crash');
    return (event, bytes) => {
      if (event.type !== 'socket-message') return void events.push(event);
      if (event.binary) return void (attachment = bytes);
      const value = (0, eval)(host.utf8.decode(bytes))(host, events, attachment);
      host.sockets.send(event.socket, JSON.stringify([value]));
    };
  };
  var firmware = { start: entry('normal'), startManagementOnly: entry('safe') };`;

export function startProbe(options: BoardOptions = {}) {
  return startBoard({ bundle: PROBE, ...options });
}

type Step<Result> = (host: Host, events: Record<string, unknown>[], attachment: Uint8Array) => Result;

export async function connectProbe({ host, gatewayPort }: TestBoard) {
  const socket = new WebSocket(`ws://${host}:${gatewayPort}/`);
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  socket.on('error', () => socket.terminate());
  /** A step travels as text, so it can use nothing from around it. */
  const send = (step: Step<unknown> | string) => socket.send(`(${step})`);
  return {
    socket,
    send,
    async run<Result>(step: Step<Result> | string): Promise<Result> {
      send(step);
      return JSON.parse(String((await once(socket, 'message'))[0]))[0];
    },
  };
}

export async function runOn<Result>(board: TestBoard, step: Step<Result> | string) {
  return (await connectProbe(board)).run(step);
}

export function bootReport(board: TestBoard) {
  return runOn(board, (host) => host.system.boot());
}

/** Runs a step that ends in a reset, and waits for the script to be up again. */
export async function resetBy(board: TestBoard, step: Step<unknown>) {
  const { send } = await connectProbe(board);
  const booted = board.nextBoot();
  send(step);
  await booted;
}

export function crash(board: TestBoard) {
  return resetBy(board, () => {
    throw new TypeError('on purpose');
  });
}

/** Writes an image to the spare slot and restarts into it. */
export async function install(board: TestBoard, image: Buffer) {
  const { socket, run } = await connectProbe(board);
  await run((host) => host.slots.prepare());
  for (let offset = 0; offset < image.length; offset += 65536) {
    socket.send(image.subarray(offset, offset + 65536));
    await run(`({ slots }, _, bytes) => { slots.erase(${offset}, 65536); slots.write(${offset}, bytes); }`);
  }
  await resetBy(board, (host) => {
    host.slots.activate();
    host.system.restart();
  });
}
