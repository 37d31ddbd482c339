import type { WebSocket } from 'ws';
import { parseObject } from '../../../firmware/core/board/json.ts';
import type { Wire } from '../hardware/wire.ts';
import { handshake } from '../host/servers.ts';
import { StockAgent } from './agent.ts';
import type { StockDevice } from './device.ts';

const MAX_SOCKETS = 4;
const FIRST_SOCKET_NUMBER = 54;
const MAX_CHAT_ID = 31;

/** Stock's WebSocket gateway, with the routing table that a close never cleans. */
export function startGateway(device: StockDevice): void {
  const { hardware, loop } = device;
  const sockets = new Map<number, WebSocket | null>();
  const waiting: Wire[] = [];
  const routes: { number: number; chatId: string }[] = [];

  const agent = new StockAgent(device, (chatId, content) => {
    const route = routes.find((entry) => entry.chatId === chatId);
    if (!route) return device.log('W', 'ws', `No WS client with chat_id=${chatId}`);
    const socket = sockets.get(route.number);
    if (socket) socket.send(JSON.stringify({ type: 'response', content, chat_id: chatId }));
    else routes.splice(routes.indexOf(route), 1);
  });

  const receive = (number: number, frame: Buffer): void => {
    const { type, content, chat_id: given } = parseObject(frame.toString()) ?? {};
    if (type !== 'message' || typeof content !== 'string') return;
    const route = routes.find((entry) => entry.number === number);
    const chatId = typeof given === 'string' ? given : (route?.chatId ?? 'ws_unknown');
    if (route) route.chatId = chatId.slice(0, MAX_CHAT_ID);
    agent.submit(device.build.later ? chatId : chatId.slice(0, MAX_CHAT_ID), content);
  };

  const admit = (wire: Wire): void => {
    if (sockets.size === MAX_SOCKETS) return void waiting.push(wire);
    let number = FIRST_SOCKET_NUMBER;
    while (sockets.has(number)) number++;
    sockets.set(number, null);
    wire.on('close', () => {
      sockets.delete(number);
      while (loop.alive && sockets.size < MAX_SOCKETS && waiting[0]) {
        const next = waiting.shift();
        if (next && !next.destroyed) admit(next);
      }
    });
    void handshake(hardware, 'gateway', wire, (socket) => {
      sockets.set(number, socket);
      if (routes.length < MAX_SOCKETS) routes.push({ number, chatId: `ws_${number}` });
      device.log('I', 'ws', `Client connected: ws_${number} (fd=${number})`);
      socket.on('error', () => socket.terminate()).on('message', (frame: Buffer) => receive(number, frame));
    });
  };

  hardware.servers.gateway.serve(admit);
  loop.onStop(() => hardware.servers.gateway.pause());
  device.log('I', 'ws', 'WebSocket server started on port 18789');
}
