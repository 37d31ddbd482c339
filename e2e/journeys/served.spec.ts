import { startVirtualBoard } from '../../app/simulator/board.ts';
import { openBrowser, serve } from './support/launch.ts';
import { addAndPair, rowOf } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('the served UI needs its token, keeps it over a reload, and recovers a lost connection', async ({
  folder,
  keep,
}) => {
  const [board, server, { page }] = await Promise.all([
    keep(startVirtualBoard({ pairable: true })),
    keep(serve(folder)),
    keep(openBrowser(folder)),
  ]);
  const { origin, port } = new URL(server.url);

  let isTunnelDead = false;
  let connections = 0;
  await page.routeWebSocket('**/api', (socket) => {
    connections++;
    socket.connectToServer().onMessage((message) => isTunnelDead || socket.send(message));
  });
  await page.clock.install();

  await page.goto(origin);
  await expect(page.getByText('This page needs its access token')).toBeVisible();

  await page.goto(server.url);
  await addAndPair(page, board);
  expect(page.url()).toBe(`${origin}/`);
  await page.reload();
  await expect(rowOf(page, board)).toContainText('Online');

  isTunnelDead = true;
  await page.clock.runFor(20_000);
  await expect.poll(() => connections).toBe(3);
  await expect(page.getByRole('alert')).toBeHidden();
  await expect(rowOf(page, board)).toContainText('Unknown');
  isTunnelDead = false;
  await page.reload();
  await expect(rowOf(page, board)).toContainText('Online');

  await server.close();
  await expect(page.getByRole('alert')).toContainText('No connection to Mimi Fleet');
  await expect(rowOf(page, board)).toContainText('Unknown');
  await expect(page.getByText(/online/i)).toHaveCount(0);

  const restarted = await keep(serve(folder, '--port', port));
  await page.goto(restarted.url);
  await expect(rowOf(page, board)).toContainText('Online');
  await expect(page.getByRole('alert')).toHaveCount(0);
});
