import { expect, test } from 'vitest';
import { plugIn, WIFI } from '../support/roster.ts';

test('the doctor names a wrong Wi-Fi password, over USB', async () => {
  const { app, boardId } = await plugIn();
  await app.call('settings.set', { boardId, values: { ...WIFI, 'wifi.password': 'not-this-one' } });
  expect((await app.call('doctor.run', { boardId, spend: false })).firstFailure).toMatchObject({
    step: 'wifi',
    cause: 'wrong-password',
    remedy: expect.stringContaining('wifi.password'),
  });
});
