import { connect } from 'node:net';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import type { VirtualBoard } from '../../app/simulator/virtual-board.ts';
import { addAndPair, openTab, rowOf } from './support/steps.ts';
import { expect, test } from './support/test.ts';

/** Toggles a pin from the USB console, which logs each time, and ends by setting `lastPin`. */
async function flood(board: VirtualBoard, count: number, lastPin: number) {
  const { hostname, port } = new URL(board.serial);
  const socket = connect(Number(port), hostname).resume();
  const set = async (pin: number, state: number) => {
    socket.write(`tool_exec gpio_write ${JSON.stringify({ pin, state })}\n`);
    await expect.poll(() => board.pins.read(pin).level, { intervals: [1] }).toBe(state);
  };
  for (let index = 1; index <= count; index++) await set(4, index % 2);
  await set(lastPin, 1);
  socket.destroy();
}

test('the log follows its newest line until scrolled, and says where lines were lost', async ({
  keep,
  launch,
}) => {
  const [board, first] = await Promise.all([
    keep(startVirtualBoard({ pairable: true, light: true })),
    launch(),
  ]);
  await addAndPair(first.page, board);
  await expect(await openTab(first.page, 'Logs')).toContainText('boot');
  await first.close();
  board.freezeLink();
  await flood(board, 160, 5);
  board.unfreezeLink();

  const { page } = await launch();
  await rowOf(page, board).click();
  const logs = await openTab(page, 'Logs');
  const follow = logs.getByLabel('Follow');
  await expect(logs.getByText('Pin 5 set HIGH')).toBeInViewport();
  await flood(board, 30, 6);
  await expect(logs.getByText('Pin 6 set HIGH')).toBeInViewport();
  await expect(follow).toBeChecked();

  await logs.getByRole('log').press('Home');
  await expect(follow).not.toBeChecked();
  await expect(logs.getByText(/\d+ lines were lost here/)).toBeInViewport();
  await flood(board, 30, 7);
  await expect(logs.getByText(/\d+ lines were lost here/)).toBeInViewport();
  await follow.check();
  await expect(logs.getByText('Pin 7 set HIGH')).toBeInViewport();

  await logs.getByLabel('Level').selectOption('Errors');
  await expect(logs.getByText('No line matches')).toBeVisible();
});
