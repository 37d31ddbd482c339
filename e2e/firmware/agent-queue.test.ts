import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BOARD_ERRORS } from '../../firmware/protocol/errors.ts';
import { openChat, startAgent } from '../support/agent.ts';
import { connect } from '../support/board-client.ts';

test('the shipped bundle is under 192 KB', () => {
  expect(statSync('out/firmware/bundle.js').size).toBeLessThan(192 * 1024);
});

test('a full queue answers busy, and its turns run in order, each knowing the last', async () => {
  const gate = Promise.withResolvers();
  const { model, client, send, finish } = await startAgent(({ userText }) =>
    gate.promise.then(() => ({ text: `re ${userText}` })),
  );
  const ids = Array.from({ length: 16 }, (_, index) => `${index}`.padStart(64, 't'));
  for (const [index, id] of ids.entries()) await send(`m${index}`, id);
  await send('m0', ids[0]);
  await expect(send('one more')).rejects.toMatchObject({ code: BOARD_ERRORS.busy });
  await expect(send(' \n')).rejects.toThrow(/empty/);
  await expect(client.call('chat.send', { turnId: 'a', chatId: '../x', text: 'x' })).rejects.toThrow(
    /chat id/,
  );
  expect(await client.call('chat.outcome', { turnId: ids[15] })).toEqual({ type: 'running' });

  gate.resolve(null);
  await finish(ids[15]);
  expect(model.requests).toHaveLength(16);
  const history = [5, 6, 7, 8, 9, 10, 11, 12, 13, 14].flatMap((index) => [`m${index}`, `re m${index}`]);
  expect(model.requests[15].messages.map(({ content }) => content)).toEqual([...history, 'm15']);
  expect(await client.call('chat.outcome', { turnId: ids[3] })).toMatchObject({ reply: 're m3' });
  expect(await client.call('chat.outcome', { turnId: 'never' })).toEqual({ type: 'unknown' });
});

test('stop ends a streaming turn and a queued one, and the next turn does not take them up', async () => {
  const hungUp = Promise.withResolvers();
  const { board, model, client, send, events, finish, say } = await startAgent(({ userText }) =>
    userText === 'next'
      ? { text: 'ok' }
      : {
          text: 'Switching it on',
          calls: [{ name: 'gpio_write', input: { pin: 4, state: 1 } }],
          send(response, all) {
            response.on('close', hungUp.resolve).write(all.slice(0, -2).join(''));
          },
        },
  );
  const [running, queued] = [await send('first'), await send('second')];
  await expect.poll(() => events(running)[0]?.type).toBe('text');
  for (const turnId of [queued, running]) await client.call('chat.stop', { turnId });
  await hungUp.promise;

  expect((await finish(queued)).outcome).toEqual({ type: 'stopped', usage: { input: 0, output: 0 } });
  expect((await finish(running)).outcome).toMatchObject({ type: 'stopped', usage: { output: 1 } });
  await say('next');
  const noReply = expect.stringContaining('No reply');
  expect(model.requests[1].messages.map(({ content }) => content)).toEqual([
    'first',
    noReply,
    'second',
    noReply,
    'next',
  ]);
  expect(board.pins.read(4).mode).toBe('unset');
});

test('after a power cut, the running turn is reported and the queued one runs', async () => {
  const { board, model, client, send } = await startAgent(({ userText }) =>
    userText === 'first' ? new Promise(() => undefined) : { text: 'ok' },
  );
  const [running, queued] = [await send('first'), await send('second')];
  await expect.poll(() => model.requests).toHaveLength(1);
  await board.reset();

  const after = await openChat(await connect(board, client.credential));
  const outcome = (turnId: string) => after.client.call('chat.outcome', { turnId });
  await expect.poll(() => outcome(queued)).toMatchObject({ type: 'done' });
  expect(await outcome(running)).toMatchObject({
    type: 'failed',
    message: expect.stringMatching(/restarted/),
  });
  expect(await after.inbox()).toMatchObject([{ kind: 'notice', text: expect.stringMatching(/cut off/) }]);
  await after.send('first', running);
  await after.say('third');
  expect(model.requests.map(({ userText }) => userText)).toEqual(['first', 'second', 'third']);
});

test('unattended turns stop at the daily cap, also after a reboot, and go on the next day', async () => {
  const { board, model, client } = await startAgent(() => ({ text: 'HEARTBEAT_OK' }), {
    board: { files: { 'HEARTBEAT.md': '- Look around' }, clock: Date.parse('2027-03-01T22:10:00Z') },
    settings: { 'llm.dailyTokenCap': '100' },
  });
  const ended = () => board.logs().filter(({ text }) => /^Turn (done|failed)/.test(text)).length;
  const beat = async () => {
    const before = ended();
    await board.advance(30 * 60_000 + 1000);
    await expect.poll(ended).toBe(before + 1);
    return model.requests.length;
  };
  expect(await beat()).toBe(1);
  await board.reset();
  expect([await beat(), await beat()]).toEqual([1, 1]);

  const { inbox, say } = await openChat(await connect(board, client.credential));
  expect((await inbox())[0].text).toMatch(/100 tokens for 2027-03-01.*llm\.dailyTokenCap/);
  expect((await say('The owner may still ask')).outcome.type).toBe('done');
  expect(await beat()).toBe(3);
});
