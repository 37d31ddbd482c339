import { expect, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { addBuild, plugIn, WIFI } from '../support/roster.ts';

test('a password pasted with spaces joins, and a board that then cannot be called is named isolated', async () => {
  const { app, board, boardId } = await plugIn();
  await app.call('setup.join', {
    boardId,
    ssid: `${WIFI['wifi.ssid']}\n`,
    password: ` ${WIFI['wifi.password']} \n`,
  });
  expect(board.settings.get('mimi_state', 'wifi_proven')).toContain(WIFI['wifi.ssid']);
  board.freezeLink();
  expect(await app.call('setup.reach', { boardId })).toMatchObject({ cause: 'client-isolation' });
});

test('an enterprise network is named as one', async () => {
  const { app, boardId } = await plugIn({
    accessPoints: [{ ssid: 'eduroam', rssi: -50, channel: 1, auth: 5 }],
  });
  await expect(app.call('setup.join', { boardId, ssid: 'eduroam', password: 'x' })).rejects.toThrow(
    '"eduroam" is an enterprise network',
  );
});

test('a board that is not blank is flashed only with consent', async () => {
  const [app, board] = await Promise.all([startApp(), startBoard({ stock: 'latest' })]);
  await addBuild(app);
  const prepare = (overwrite: boolean) => app.call('setup.prepare', { port: board.serial, overwrite });
  await expect(prepare(false)).rejects.toMatchObject({ code: 'not-blank' });
  expect(await prepare(true)).toMatchObject({ id: board.id, kind: 'managed', status: 'online' });
});
