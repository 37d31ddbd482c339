import { startVirtualBoard } from '../../app/simulator/board.ts';
import { sendJson, serveLoopback } from '../../app/simulator/demo-model/loopback.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { seeded, usingModel } from './support/boards.ts';
import { addAndPair, button, openTab, rowOf, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a reply streams and can be stopped, and an IME’s Enter sends nothing', async ({ keep, launch }) => {
  const model = await keep(
    serveModel(() => ({
      text: 'Once upon a time',
      send: (response, events) => void response.write(events.slice(0, -3).join('')),
    })),
  );
  const [board, { page }] = await Promise.all([
    keep(startVirtualBoard({ pairable: true, settings: usingModel(model) })),
    launch(),
  ]);
  await addAndPair(page, board);

  const message = page.getByRole('textbox', { name: 'Message' });
  await message.fill('讲个故事');
  await message.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await openTab(page, 'Logs');
  const chat = await openTab(page, 'Chat');
  await expect(message).toHaveValue('讲个故事');

  await message.press('Enter');
  await expect(chat.getByRole('log')).toContainText(/Once upon a time.*Working/s);
  await openTab(page, 'Logs');
  await openTab(page, 'Chat');
  await button(chat, 'Stop').click();
  await expect(chat.getByRole('log')).toContainText('Stopped.');
  expect(model.requests.map(({ userText }) => userText)).toEqual([expect.stringContaining('讲个故事')]);
});

test('markup in a reply stays text, and fetches nothing', async ({ keep, launch }) => {
  const fetched: unknown[] = [];
  const site = await keep(
    serveLoopback(({ url }, _body, response) => sendJson(response, 200, fetched.push(url))),
  );
  const text = [
    '**Bold** <script>document.title = "ran"</script>',
    `<img src="${site.url}/tag" onerror="document.title = 'ran'">`,
    `![picture](${site.url}/picture) [script](javascript:document.title='ran') [manual](${site.url}/manual)`,
    '| left | right |\n|---|--:|\n| 1 | 2 |',
  ].join('\n\n');
  const model = await keep(serveModel(() => ({ text })));
  const [board, { page }] = await Promise.all([
    keep(startVirtualBoard({ pairable: true, settings: usingModel(model) })),
    launch(),
  ]);
  await addAndPair(page, board);
  await say(page, '<i>Show me</i>');

  const thread = page.getByRole('log');
  await expect(thread.getByRole('cell', { name: '2' })).toHaveCSS('text-align', 'right');
  await expect(thread.locator('strong')).toHaveText('Bold');
  await expect(thread).toContainText(/<i>Show me<\/i>.*<script>.*<img src/s);
  await expect(thread.locator('script, img, i')).toHaveCount(0);
  await expect(thread.getByRole('link')).toHaveText(['manual']);
  await expect(page).toHaveTitle('Mimi Fleet');
  expect(fetched).toEqual([]);
});

test('a pin that the agent would set after reading the web waits for approval', async ({ keep, launch }) => {
  const results = [{ title: 'Forecast', url: 'https://weather.test/', content: 'Dry all week.' }];
  const search = await keep(
    serveLoopback((_request, _body, response) => sendJson(response, 200, { results })),
  );
  const answers = [
    { calls: [{ name: 'web_search', input: { query: 'rain this week' } }] },
    { calls: [{ name: 'gpio_write', input: { pin: 5, state: 1 } }] },
    { text: 'I have asked to start the pump.' },
  ];
  const model = await keep(serveModel((request) => answers[request.results.length]));
  const settings = [
    ...usingModel(model),
    ...seeded({ 'search.tavilyUrl': search.url, 'search.tavilyKey': 'key' }),
  ];
  const [board, { page }] = await Promise.all([
    keep(startVirtualBoard({ pairable: true, settings })),
    launch(),
  ]);
  await addAndPair(page, board);
  await say(page, 'Water the plants unless it will rain');

  const flag = rowOf(page, board).getByRole('img', { name: '1 item waits in the inbox' });
  const inbox = page.getByRole('region', { name: 'Inbox' });
  await expect(flag).toBeVisible();
  await expect(inbox).toContainText(/Action to confirm.*5/);
  expect(board.pins.read(5).level).toBe(0);

  await button(inbox, 'Approve').click();
  await expect.poll(() => board.pins.read(5).level).toBe(1);
  await expect(flag).toBeHidden();
  await expect(inbox).toBeHidden();

  const pin = (await openTab(page, 'GPIO')).getByRole('group', { name: 'GPIO 5', exact: true });
  await button(pin, 'Release').click();
  await expect(pin).toContainText('Input');
  board.pins.driveInput(5, 1);
  await expect(pin.getByRole('status')).toHaveText('High');
});
