import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { WebSocketServer, type WebSocket } from 'ws';
import { decodeWireFrame, encodeWireFrame } from './feishu-frame.ts';
import { startJsonService, type Answer, type Tls } from './json-service.ts';

export const FEISHU_APP = { id: 'cli_standin', secret: 'stand-in-secret' };
const SERVICE = 33_554_678;
const PING_SECONDS = 120;
const ID_PREFIXES: Record<string, string> = { open_id: 'ou_', chat_id: 'oc_' };

interface Incoming {
  /** A group's `oc_…`; a direct chat if absent. */
  group?: string;
  messageId?: string;
  type?: string;
  fragments?: number;
}

const failure = (code: number, msg: string, status = 400): Answer => ({ status, body: { code, msg } });

/** Feishu's long connection and message API, as far as a board uses them. It refuses what Feishu refuses. */
export async function startFeishu({ tls }: { tls?: Tls } = {}) {
  let tenantToken = randomUUID();
  let lastSeqId = 2n ** 63n;
  const uuids = new Set<string>();
  const unacknowledged = new Map<string, Uint8Array[]>();

  const feishu = {
    url: '',
    sent: [] as { chatId: string; text: string }[],
    /** Answers that the next sends get, after the message has been delivered. */
    lateFaults: [] as Answer[],
    answersPings: true,
    pings: 0,
    connections: 0,
    tokensIssued: 0,
    isConnected: () => sockets.clients.size > 0,
    unacknowledged: () => unacknowledged.size,
    texts: (chatId: string) => feishu.sent.filter((m) => m.chatId === chatId).map((m) => m.text),
    expireToken: () => (tenantToken = randomUUID()),
    dropConnections: () => sockets.clients.forEach((socket) => socket.terminate()),

    /** A user writes. The event is sent again on each new connection until it is acknowledged. */
    receive(sender: string, text: string, incoming: Incoming = {}) {
      const { group, messageId = `om_${randomUUID()}`, type = 'text', fragments = 1 } = incoming;
      const payload = Buffer.from(
        JSON.stringify({
          schema: '2.0',
          header: { event_id: randomUUID(), event_type: 'im.message.receive_v1' },
          event: {
            sender: { sender_id: { open_id: sender }, sender_type: 'user' },
            message: {
              message_id: messageId,
              create_time: `${Date.now()}`,
              chat_id: group ?? 'oc_direct',
              chat_type: group ? 'group' : 'p2p',
              message_type: type,
              content: JSON.stringify({ text: group ? `@_user_1 ${text}` : text }),
              mentions: group && [{ key: '@_user_1', name: 'Mimi' }],
            },
          },
        }),
      );
      const SeqID = `${++lastSeqId}`;
      const size = Math.ceil(payload.length / fragments);
      const frames = Array.from({ length: fragments }, (_, seq) =>
        encodeWireFrame({
          SeqID,
          LogID: SeqID,
          service: SERVICE,
          method: 1,
          headers: toHeaders({ type: 'event', message_id: SeqID, sum: fragments, seq }),
          payload: payload.subarray(seq * size, (seq + 1) * size),
        }),
      ).reverse();
      unacknowledged.set(SeqID, frames);
      // The newest, as an older one may belong to a board that has lost power.
      const socket = [...sockets.clients].at(-1);
      frames.forEach((frame) => socket?.send(frame));
    },
  };

  function hear(socket: WebSocket, bytes: Buffer) {
    const frame = decodeWireFrame(bytes);
    if (frame.service !== SERVICE) return socket.close(1008);
    if (frame.method === 1) {
      if (JSON.parse(`${frame.payload}`).code === 200) unacknowledged.delete(frame.SeqID);
    } else if (frame.headers.some(({ key, value }) => key === 'type' && value === 'ping')) {
      feishu.pings++;
      const payload = Buffer.from(JSON.stringify({ PingInterval: PING_SECONDS }));
      const pong = encodeWireFrame({ ...frame, headers: toHeaders({ type: 'pong' }), payload });
      if (feishu.answersPings) socket.send(pong);
    }
  }

  function send(body: Record<string, string>, idType: string): Answer {
    const { receive_id: chatId = '', msg_type, content, uuid } = body;
    if (!chatId.startsWith(ID_PREFIXES[idType] ?? '?')) return failure(230001, 'invalid receive_id');
    if (msg_type !== 'text' || typeof content !== 'string')
      return failure(230001, 'content is not a JSON string');
    if (Buffer.byteLength(content) > 150 * 1024) return failure(230025, 'the message is too long');
    const { text } = JSON.parse(content);
    if (!text || !text.isWellFormed()) return failure(230001, 'invalid message content');
    if (uuid && uuid.length > 50) return failure(99992402, 'field validation failed');
    if (!uuid || !uuids.has(uuid)) feishu.sent.push({ chatId, text });
    if (uuid) uuids.add(uuid);
    return feishu.lateFaults.shift() ?? { body: { code: 0, msg: 'success' } };
  }

  const { server, url } = await startJsonService<Record<string, string>>((body, request): Answer => {
    const { pathname, searchParams } = new URL(request.url!, feishu.url);
    if (pathname === '/callback/ws/endpoint') {
      if (body.AppID !== FEISHU_APP.id || body.AppSecret !== FEISHU_APP.secret)
        return failure(514, 'auth failed', 200);
      const URL = `${feishu.url.replace('http', 'ws')}/ws/v2?device_id=1&service_id=${SERVICE}`;
      return { body: { code: 0, data: { URL, ClientConfig: { PingInterval: PING_SECONDS } } } };
    }
    if (pathname === '/open-apis/auth/v3/tenant_access_token/internal') {
      if (body.app_id !== FEISHU_APP.id || body.app_secret !== FEISHU_APP.secret)
        return failure(10014, 'app secret invalid', 200);
      feishu.tokensIssued++;
      return { body: { code: 0, tenant_access_token: tenantToken, expire: 7200 } };
    }
    if (pathname !== '/open-apis/im/v1/messages') return { status: 404, body: '404 page not found' };
    if (request.headers.authorization !== `Bearer ${tenantToken}`)
      return failure(99991663, 'Invalid access token');
    return send(body, searchParams.get('receive_id_type') ?? '');
  }, tls);

  const sockets = new WebSocketServer({ server, path: '/ws/v2' });
  sockets.on('connection', (socket) => {
    feishu.connections++;
    socket.on('error', () => socket.terminate());
    socket.on('message', (bytes: Buffer) => hear(socket, bytes));
    [...unacknowledged.values()].flat().forEach((frame) => socket.send(frame));
  });
  onTestFinished(feishu.dropConnections);
  return Object.assign(feishu, { url });
}

function toHeaders(headers: Record<string, string | number>) {
  return Object.entries(headers).map(([key, value]) => ({ key, value: `${value}` }));
}
