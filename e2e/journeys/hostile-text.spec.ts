import { startVirtualBoard } from '../../app/simulator/board.ts';
import { sendJson, serveLoopback } from '../../app/simulator/demo-model/loopback.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { audit } from './support/audit.ts';
import { usingModel } from './support/boards.ts';
import { addAndPair, button, openPin, openTab, rowOf, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('markup in a reply, a log line, a file’s name, a label or a board’s name stays text and fetches nothing, and every view passes axe', async ({
  keep,
  launch,
}) => {
  test.slow();
  const fetched: unknown[] = [];
  const site = await keep(
    serveLoopback(({ url }, _body, response) => sendJson(response, 200, fetched.push(url))),
  );
  const image = `<img src=//${new URL(site.url).host}>`;
  const text = [
    '**Bold** <script>document.title = "ran"</script> \x1b]0;ran\x07 \x1b[31mred',
    `<img src="${site.url}/tag" onerror="document.title = 'ran'">`,
    `![picture](${site.url}/picture) [script](javascript:document.title='ran') [manual](${site.url}/manual)`,
    `\`\`\`\n${'a long line of code '.repeat(12)}\n\`\`\``,
    '| left | right |\n|---|--:|\n| 1 | 2 |',
  ].join('\n\n');
  const calls = [{ name: `${image}\x1b[2J`, input: { [image]: image } }];
  const model = await keep(serveModel(({ results }) => (results.length === 0 ? { calls } : { text })));
  const fileName = '<img src=x onerror=alert(1)>.md';
  const [board, { page }] = await Promise.all([
    keep(
      startVirtualBoard({
        light: true,
        pairable: true,
        settings: usingModel(model),
        files: { [fileName]: text },
      }),
    ),
    launch(),
  ]);
  page.on(
    'request',
    (request) =>
      request.resourceType() === 'image' && !request.url().includes('logo') && fetched.push(request.url()),
  );
  const expectInert = () =>
    expect(page.locator('body').locator('script, img[src], marquee, [href^=javascript]')).toHaveCount(0);
  await addAndPair(page, board);

  await button(page, 'Rename').click();
  await page.getByRole('textbox', { name: 'Name' }).fill(image);
  await page.keyboard.press('Enter');
  await expect(rowOf(page, board)).toContainText(image);

  await say(page, '<marquee>Show me</marquee>');
  const thread = page.getByRole('log');
  await expect(thread.getByRole('cell', { name: '2' })).toHaveCSS('text-align', 'right');
  await expect(thread.locator('strong')).toHaveText('Bold');
  await expect(thread).toContainText(/<marquee>Show me<\/marquee>.*<script>.*<img src/s);
  await expect(thread.getByRole('link')).toHaveText(['manual']);
  await expectInert();

  board.log('E', '<marquee>', `\x1b[31m${image}`);
  await expect(await openTab(page, 'Logs')).toContainText(image);
  await expectInert();

  const memory = await openTab(page, 'Memory');
  await memory.getByRole('button', { name: fileName }).first().click();
  await expect(memory).toContainText('<script>');
  await expectInert();

  await (await openPin(page, 4)).getByRole('textbox').fill(image);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('radiogroup')).toContainText(image);
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('textbox').fill('<img');
  await expect(page.getByRole('option', { name: image })).toBeVisible();
  await expectInert();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();

  // The frame once, then every tab and page there is, with all that text on it.
  await audit(page);
  const tabs = await page.getByRole('tab').all();
  const pages = await page.getByRole('navigation', { name: 'Pages' }).locator('.place').all();
  expect(Math.min(tabs.length, pages.length)).toBeGreaterThan(3);
  for (const place of [...tabs, ...pages]) {
    await place.click();
    const region = tabs.includes(place) ? '[role=tabpanel][data-state=active]' : 'main';
    const view = page.locator(region);
    await expect(view).toContainText(/\w/);
    await expect(view.getByText('Loading…')).toHaveCount(0);
    await expectInert();
    await audit(page, region);
  }
  await expect(page).toHaveTitle('Mimi Fleet');
  expect(fetched).toEqual([]);
});
