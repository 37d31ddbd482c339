import { expect, test } from 'vitest';
import { refusal } from '../stand-ins/telegram.ts';
import { OWNER, startTelegramBoard } from '../support/channel-board.ts';

const LONG = '猫🐱 and more. '.repeat(200).trim();

async function startWaiting() {
  const started = await startTelegramBoard({ script: ({ userText }) => ({ text: `${userText} ${LONG}` }) });
  const { board, telegram } = started;
  telegram.sendFaults.push(refusal(429, 'Too Many Requests', { retry_after: 600 }));
  telegram.receive(OWNER, 'one');
  telegram.receive(OWNER, 'two');
  const logged = (start: string) => board.logs().filter(({ text }) => text.startsWith(start)).length;
  await expect.poll(() => [logged('Will send again'), logged('Turn done')]).toEqual([1, 2]);
  return started;
}

test('replies that were waiting out a fault are sent whole after a reboot', async () => {
  const { board, telegram, model } = await startWaiting();
  await board.reset();
  await expect.poll(() => telegram.texts(OWNER)).toEqual([`one ${LONG}`, `two ${LONG}`]);
  expect(model.requests).toHaveLength(2);
});

test('with the history gone, their starts are sent, and say that they are cut', async () => {
  const { board, telegram } = await startWaiting();
  board.files.delete(`sessions/tg_${OWNER}.jsonl`);
  await board.reset();
  await expect
    .poll(() => telegram.texts(OWNER))
    .toEqual(['one', 'two'].map((start) => expect.stringMatching(`^${start} 猫🐱.*cut by a restart]$`)));
});
