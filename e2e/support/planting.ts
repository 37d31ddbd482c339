import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { sendJson, serveLoopback } from '../../app/simulator/demo-model/loopback.ts';
import { SETTING_KEYS, SETTINGS } from '../../firmware/protocol/settings.ts';

export const SECRET_KEYS = SETTING_KEYS.filter((key) => SETTINGS[key].secret);

/** Makes secrets that no pattern would tell from other words, and remembers each under its name. */
export function planter() {
  const planted: Record<string, string> = {};
  const plant = (name: string) =>
    (planted[name] = `z${createHash('sha256').update(name).digest('hex').slice(0, 19)}`);
  /** The signs are those that an address or JSON would spell otherwise, so that such an echo is no exact one. */
  const valueFor = (way: string, key: string) =>
    key === 'telegram.token' ? `12:${plant(`${key} by ${way}`)}` : `${plant(`${key} by ${way}`)}+/=`;
  return {
    planted,
    plant,
    /** A value for each of these settings, by default for all that are secret. */
    values: (way: string, keys: readonly string[] = SECRET_KEYS): Record<string, string> =>
      Object.fromEntries(keys.map((key) => [key, valueFor(way, key)])),
  };
}

/** As a board's flash holds them, by `namespace/key`. */
export const inNvs = (values: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [SETTINGS[key].nvs.join('/'), value]));

export const seeds = (values: Record<string, string>) =>
  Object.entries(values).map(([name, value]) => {
    const [namespace, key] = SETTINGS[name].nvs;
    return { namespace, key, value };
  });

/** Refuses every request, in the words of each service at once, and quotes the secret that came with it. */
export async function startEchoingService() {
  const echoed: string[] = [];
  const service = await serveLoopback(async ({ url = '', headers }, bytes, response) => {
    const body = JSON.parse(bytes.toString() || '{}');
    const secret = String(
      /^\/bot([^/]+)/.exec(url)?.[1] ??
        body.AppSecret ??
        body.app_secret ??
        headers['x-api-key'] ??
        headers['x-subscription-token'] ??
        headers.authorization?.replace('Bearer ', ''),
    );
    echoed.push(secret);
    const words = `Refused ${secret} ${encodeURIComponent(secret)} ${secret.slice(0, -2)}`;
    const telegram = { ok: false, error_code: 401, description: words };
    sendJson(response, 401, { ...telegram, code: 10014, msg: words, error: { message: words } });
  });
  onTestFinished(() => void service.close());
  return { url: service.url, echoed };
}

/** Stands before a board's port, so that a test can have the board print a line. */
export async function tapConsole({ serial }: { serial: string }) {
  const listeners = new Set<Socket>();
  const server = createServer((near) => {
    const far = connect(Number(new URL(serial).port), '127.0.0.1');
    listeners.add(near);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.setNoDelay().on('error', () => from.destroy());
      from.on('close', () => to.destroy()).pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    listeners.forEach((socket) => socket.destroy());
    server.close();
  });
  return {
    port: `socket://127.0.0.1:${server.address().port}`,
    print: (line: string) => listeners.forEach((socket) => socket.write(`\r\n${line}\r\n`)),
  };
}
