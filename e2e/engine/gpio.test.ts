import { expect, test } from 'vitest';
import { startModel } from '../stand-ins/model.ts';
import { startPaired } from '../support/engine.ts';

test('a label reaches the agent, names one pin, and outlasts a power cut with the pull and the boot level', async () => {
  const [{ app, board, boardId }, model] = await Promise.all([startPaired({ light: false }), startModel()]);
  const configure = (pin: number, change: object) => app.call('gpio.configure', { boardId, pin, ...change });
  await configure(4, { label: ' 水泵  pump ' });
  expect(await configure(4, { atBoot: 1 })).toMatchObject({ label: '水泵 pump', atBoot: 1, mode: 'unset' });
  expect(await configure(5, { pull: 'up' })).toMatchObject({ mode: 'input', level: 1 });
  await app.call('gpio.set', { boardId, pin: 6, level: 1 });
  expect(await configure(6, { pull: 'down', atBoot: 0 })).toMatchObject({ mode: 'output', level: 1 });
  await configure(6, { atBoot: null });

  for (const [label, why] of [
    ['水泵 PUMP', 'already on pin 4'],
    ['12', 'number'],
    ['a\x1b[2J', 'control'],
    ['泵'.repeat(14), '40 bytes'],
  ]) {
    await expect(configure(5, { label })).rejects.toThrow(why);
  }
  await expect(configure(19, { atBoot: 1 })).rejects.toThrow('reserved');

  await app.call('settings.set', { boardId, values: { 'llm.baseUrl': model.url } });
  await app.call('chat.send', { boardId, text: 'Turn on the pump' });
  expect(model.requests[0].system).toContain('- pin 4: "水泵 pump"');

  board.cutPower();
  expect(board.pins.read(4).mode).toBe('unset');
  await board.powerOn();
  await expect
    .poll(() => [4, 5, 6].map((pin) => board.pins.read(pin)))
    .toEqual([
      { mode: 'output', level: 1 },
      { mode: 'input', level: 1 },
      { mode: 'input', level: 0 },
    ]);
});

test('the board ends a pulse with the app gone, unless the pin is set meanwhile, and tells who changed it', async () => {
  const { app, board, boardId } = await startPaired();
  const before = Date.now();
  const toggled = await app.call('gpio.toggle', { boardId, pin: 6 });
  expect(toggled).toMatchObject({ mode: 'output', level: 1, changed: { by: expect.any(String) } });
  expect(toggled.changed!.at).toBeGreaterThan(before - 1000);
  expect((await app.call('gpio.toggle', { boardId, pin: 6 })).level).toBe(0);

  const pulse = (pin: number, ms = 60_000) => app.call('gpio.pulse', { boardId, pin, level: 1, ms });
  await expect(pulse(4, 60_001)).rejects.toThrow('from 10 to 60000');
  expect(await pulse(4)).toMatchObject({ level: 1, pulsing: true });
  await pulse(5);
  expect(await app.call('gpio.set', { boardId, pin: 5, level: 1 })).not.toHaveProperty('pulsing');
  await app.call('settings.set', { boardId, values: { 'gpio.allowed': '5' } });
  await app.stop();

  await board.advance(30_000);
  expect(board.pins.read(4).level).toBe(1);
  await board.advance(30_001);
  expect([4, 5].map((pin) => board.pins.read(pin).level)).toEqual([0, 1]);
});
