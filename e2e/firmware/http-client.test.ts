import { expect, onTestFinished, test } from 'vitest';
import { serveLoopback } from '../../app/simulator/demo-model/loopback.ts';
import { startTerminal } from './console-terminal.ts';

type Serve = Parameters<typeof serveLoopback>[0];

/** The console's `web_search` is the shortest way from outside to the HTTP client. */
async function searchAgainst(serve: Serve, key = 'secret-key') {
  const server = await serveLoopback(serve);
  onTestFinished(() => server.close());
  const { run } = await startTerminal({
    settings: [
      { namespace: 'search_config', key: 'brave_url', value: server.url },
      { namespace: 'search_config', key: 'api_key', value: key },
    ],
  });
  return run('web_search private words');
}

test('an endless error page ends the request with its status and first words', async () => {
  const output = await searchAgainst((_request, _body, response) => {
    response.writeHead(503).write(`<h1>Down</h1>${' '.repeat(100_000)}`);
  });
  expect(output).toContain('answered HTTP 503: "Down"');
});

test('an outsized answer is refused, naming the host and the limit', async () => {
  const output = await searchAgainst((_request, _body, response) => void response.write('x'.repeat(70_000)));
  expect(output).toMatch(/127\.0\.0\.1:\d+: the response failed \(it is over 64 KB\)/);
});

test('an answer that breaks off fails, and the path stays out of the message', async () => {
  const output = await searchAgainst((_request, _body, response) => {
    response.writeHead(200, { 'content-length': 100 }).write('{}', () => response.destroy());
  });
  expect(output).toContain('the response failed');
  expect(output).not.toContain('private');
});

test('a redirect is not followed, as the key would go with it', async () => {
  let requests = 0;
  const output = await searchAgainst((_request, _body, response) => {
    requests++;
    response.writeHead(302, { location: '/elsewhere' }).end();
  });
  expect(output).toContain('answered HTTP 302');
  expect(requests).toBe(1);
});

test('a stored key with a line break in it is never sent', async () => {
  let requests = 0;
  const output = await searchAgainst((_request, _body, response) => {
    requests++;
    response.end('{}');
  }, 'key\r\nx-other: 1');
  expect(output).toContain('no header can carry');
  expect(requests).toBe(0);
});
