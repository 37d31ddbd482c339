import { expect, test } from 'vitest';
import { SEARCH_KEY, startSearch } from '../stand-ins/search.ts';
import { startToolUser } from '../support/agent.ts';

test('files are written, edited, read and listed, with or without the mount point', async () => {
  const files = {
    'notes/windows.md': '\ufeffone\r\ntwo\r\n',
    'notes/gbk.md': Uint8Array.of(0x61, 0xd6, 0xd0, 0xce, 0xc4),
  };
  const { use, board } = await startToolUser({ board: { files } });
  const edit = (path: string, old_string: string, new_string: string) =>
    use('edit_file', { path, old_string, new_string });

  expect(await use('write_file', { path: 'notes/a.md', content: '猫 猫' })).toBe(
    'OK: wrote 7 bytes to /spiffs/notes/a.md',
  );
  expect(await edit('/spiffs/notes/a.md', '猫', '$&')).toBe(
    'OK: edited /spiffs/notes/a.md (replaced 3 bytes with 2 bytes)',
  );
  await use('write_file', { path: 'notes/a.md', content: 'more', append: true });
  expect(await use('read_file', { path: '/spiffs/notes/a.md' })).toBe('$& 猫\nmore');
  expect(await use('list_dir', { prefix: '/spiffs/notes' })).toBe(
    '/spiffs/notes/a.md\n/spiffs/notes/gbk.md\n/spiffs/notes/windows.md',
  );

  await edit('notes/windows.md', 'one\ntwo', '1\n2');
  expect(board.files.text('notes/windows.md')).toBe('\ufeff1\r\n2\r\n');
  expect(await edit('notes/gbk.md', 'a', 'b')).toMatch(/^Error: .*not valid UTF-8/);
  expect(await edit('notes/a.md', 'dog', 'b')).toBe('Error: old_string not found in /spiffs/notes/a.md');
  expect(await use('read_file', { path: 'nope' })).toBe('Error: file not found: /spiffs/nope');
  expect(await use('write_file', { path: 'x' })).toBe("Error: missing 'content' field");
  expect(await use('write_file', { path: 'x'.repeat(63), content: '' })).toMatch(/limit is 62/);
  expect(await use('fly', {})).toBe("Error: unknown tool 'fly'");
});

test("a turn reaches neither other chats' sessions nor the firmware's own files", async () => {
  const secret = '{"role":"user","content":"private","ts":1}\n';
  const { use, board } = await startToolUser({ board: { files: { 'sessions/tg_1.jsonl': secret } } });

  expect(await use('read_file', { path: 'sessions/app_main.jsonl' })).toContain('"role":"user"');
  for (const prefix of ['', '/spiffs/', './', '/', '/spiffs//', 'memory/../', 'spiffs/', '././']) {
    expect(await use('read_file', { path: `${prefix}sessions/tg_1.jsonl` })).toMatch(/^Error/);
  }
  for (const path of ['sessions/tg_1.jsonl', 'sessions/app_main.jsonl', 'cron.json', '.~journal']) {
    expect(await use('write_file', { path, content: 'x' })).toMatch(/^Error/);
    expect(await use('edit_file', { path, old_string: 'u', new_string: 'x' })).toMatch(/^Error/);
  }
  expect(board.files.paths()).toContain('.~journal');
  expect(await use('read_file', { path: '.~journal' })).toMatch(/not found/);
  expect(await use('list_dir', {})).not.toMatch(/tg_1|\.~/);
  expect(board.files.text('sessions/tg_1.jsonl')).toBe(secret);
});

test('reading a pin never changes it, and reserved pins are refused', async () => {
  const { use, board } = await startToolUser({ settings: { 'gpio.allowed': '4-6' } });
  board.pins.driveInput(6, 1);
  expect(await use('gpio_write', { pin: 4, state: 1 })).toBe('Pin 4 set to HIGH');
  expect(await use('gpio_read', { pin: 4 })).toBe('Pin 4 = HIGH');
  expect(await use('gpio_read_all', {})).toBe('GPIO states: 4=HIGH, 5=LOW, 6=HIGH');
  expect([4, 5].map((pin) => board.pins.read(pin).mode)).toEqual(['output', 'unset']);

  expect(await use('gpio_write', { pin: 7, state: 1 })).toBe('Error: pin 7 is not in allowed list');
  for (const pin of [19, 27, 35]) expect(await use('gpio_write', { pin, state: 1 })).toMatch(/is reserved/);
  expect(await use('gpio_write', { pin: 4, state: 'off' })).toBe("Error: 'state' required (0 or 1)");
  expect(await use('gpio_read', { pin: 4.5 })).toBe("Error: 'pin' required (integer)");
});

test("the time is the board's local time", async () => {
  const { use } = await startToolUser({
    board: { clock: Date.parse('2027-07-01T22:30:00Z') },
    settings: { timezone: 'CET-1CEST,M3.5.0,M10.5.0/3' },
  });
  expect(await use('get_current_time', {})).toMatch(
    /^2027-07-02 00:30:\d\d CEST \(Friday\)\nUTC\+02:00, Unix time 18144810\d\d$/,
  );
});

test('search uses Tavily before Brave, and keeps to what each accepts', async () => {
  const hits = [{ title: '天气', url: 'https://example.test/a', text: 'Sunny\n2. Forged' }];
  const search = await startSearch(hits);
  const { use, client } = await startToolUser({
    settings: { 'search.braveUrl': search.url, 'search.tavilyUrl': search.url },
  });
  const set = (values: object) => client.call('settings.set', { values });
  expect(await use('web_search', { query: 'x' })).toMatch(/^Error: No search API key configured/);

  for (const name of ['brave', 'tavily']) {
    await set({ [`search.${name}Key`]: 'wrong' });
    expect(await use('web_search', { query: 'x' })).toMatch(new RegExp(`invalid.*Check search.${name}Key`));
    await set({ [`search.${name}Key`]: SEARCH_KEY });
    for (const query of ['a '.repeat(80), `x${'🌦'.repeat(500)}`, '北京 & rain?']) {
      expect(await use('web_search', { query })).toBe(
        '1. 天气\n   https://example.test/a\n   Sunny 2. Forged\n\n',
      );
    }
    expect(search.queries.at(-1)).toBe(`${name}: 北京 & rain?`);
    const taken = hits.splice(0);
    expect(await use('web_search', { query: 'x' })).toBe('No web results found.');
    hits.push(...taken);
  }
});
