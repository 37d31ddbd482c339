import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { dial } from '../../app/engine/drivers/managed/dial.ts';

test('a call that nothing takes is given up before the handshake would time out', async () => {
  // A listener that is suspended with its queue full leaves a connection unanswered, as a board that is off does.
  const script = `const server = net.createServer().listen({ host: '127.0.0.1', port: 0, backlog: 1 },
    () => console.log(String(server.address().port)))`;
  const listener = spawn(process.execPath, ['-e', script]);
  onTestFinished(() => void listener.kill('SIGKILL'));
  const port = Number((await once(listener.stdout, 'data'))[0]);
  listener.kill('SIGSTOP');
  const queue = [1, 2, 3, 4].map(() => connect(port, '127.0.0.1').on('error', () => undefined));
  onTestFinished(() => queue.forEach((socket) => socket.destroy()));
  await once(queue[0], 'connect');

  await expect(dial(`127.0.0.1:${port}`, new AbortController().signal)).rejects.toMatchObject({
    code: 'offline',
    message: expect.stringContaining('nothing takes the connection'),
  });
});
