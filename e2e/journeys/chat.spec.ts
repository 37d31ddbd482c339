import { startVirtualBoard } from '../../app/simulator/board.ts';
import { sendJson, serveLoopback } from '../../app/simulator/demo-model/loopback.ts';
import { seeded } from '../../app/simulator/seeds.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { audit } from './support/audit.ts';
import { usingModel } from './support/boards.ts';
import { addAndPair, button, openTab, rowOf, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const TELEGRAM = '{"role":"user","content":"Hi","ts":0}\n{"role":"assistant","content":"Hello","ts":0}\n';

test('a reply streams, stops and is sent again; drafts and conversations stay apart; an IME’s Enter sends nothing', async ({
  keep,
  launch,
}) => {
  const lookedAway = Promise.withResolvers();
  const late = {
    text: 'Those too.',
    send: (response, events) => void lookedAway.promise.then(() => response.end(events.join(''))),
  };
  const model = await keep(
    serveModel(({ userText }) =>
      model.requests.length > 1
        ? userText.includes('peppers')
          ? late
          : { text: 'The end.' }
        : {
            text: 'Once upon a time',
            send: (response, events) => void response.write(events.slice(0, -3).join('')),
          },
    ),
  );
  const [board, { page }] = await Promise.all([
    keep(
      startVirtualBoard({
        light: true,
        pairable: true,
        settings: usingModel(model),
        files: { 'sessions/tg_42.jsonl': TELEGRAM },
      }),
    ),
    launch(),
  ]);
  await addAndPair(page, board);

  const message = page.getByRole('textbox', { name: 'Message' });
  await message.fill('讲个故事');
  await message.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await page.reload();
  await rowOf(page, board).click();
  const chat = await openTab(page, 'Chat');
  await expect(message).toHaveValue('讲个故事');

  await message.press('Enter');
  await expect(chat.getByRole('log')).toContainText(/Once upon a time.*Working/s);
  await openTab(page, 'Logs');
  await openTab(page, 'Chat');
  await button(chat, 'Stop').click();
  await expect(chat.getByRole('log')).toContainText('Stopped.');
  expect(model.requests.map(({ userText }) => userText)).toEqual([expect.stringContaining('讲个故事')]);

  await message.fill('A draft');
  await button(chat, 'Send again').click();
  await expect(chat.getByRole('log')).toContainText(/The end.*No tool was used/s);
  await button(chat, 'New conversation').click();
  await expect(message).toHaveValue('');
  await say(page, 'About tomatoes');
  await expect(chat.getByRole('log')).toContainText('The end.');
  await expect(chat.getByRole('log')).not.toContainText('讲个故事');
  await expect(chat.getByRole('button', { name: 'About tomatoes' })).toHaveAttribute('aria-current', 'true');
  await audit(page);

  const mark = rowOf(page, board).getByRole('img', { name: 'Has an unread reply' });
  await say(page, 'And peppers?');
  await chat.getByRole('button', { name: /Telegram/ }).click();
  await expect(chat).toContainText(/Hello.*can only be read here/s);
  lookedAway.resolve(null);
  await expect(mark).toBeVisible();
  await chat.getByRole('button', { name: /About tomatoes.*1 unread/ }).click();
  await expect(mark).toBeHidden();
  await chat.getByRole('button', { name: 'Main' }).click();
  await expect(message).toHaveValue('A draft');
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
    keep(startVirtualBoard({ light: true, pairable: true, settings })),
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
});
