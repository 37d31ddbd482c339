import { expect, test } from 'vitest';
import { readBuiltInBundle } from '../../app/simulator/virtual-image.ts';
import { startModel } from '../stand-ins/model.ts';
import { connect, pair } from '../support/board-client.ts';
import { FAILED, startTerminal } from './console-terminal.ts';

const STOCK_COMMANDS =
  `help wifi_set set_wifi wifi_status wifi_scan set_tg_token set_api_key set_model set_model_provider
  set_search_key set_tavily_key set_feishu_creds feishu_send set_proxy clear_proxy config_show config_reset heap_info memory_read
  memory_write session_list session_clear skill_list skill_show skill_search heartbeat_trigger cron_start tool_exec web_search restart`.split(
    /\s+/,
  );

test('help lists every stock command, and the board describes itself', async () => {
  const { board, port, run } = await startTerminal({ version: '1.2.3' });
  const help = await run('help');
  expect(help.match(/^\w+/gm)).toEqual(expect.arrayContaining([...STOCK_COMMANDS, 'version', 'chat']));
  expect(help).toMatch(/\n\nset_proxy <host> <port> \[type\]\n {2}\S/);
  expect(await run('version')).toContain(`firmware 1.2.3\nBoard: ${board.id}`);
  expect(await run('wifi_status')).toBe('WiFi connected: yes\nIP: 127.0.0.1');
  const [, internal, psram, total] =
    /^Internal free: (\d+) bytes\nPSRAM free: {4}(\d+) bytes\nTotal free: {4}(\d+) bytes$/.exec(
      await run('heap_info'),
    )!;
  expect(Number(internal) + Number(psram)).toBe(Number(total));
  await run('wifi_scan');
  expect(port.text()).toMatch(
    /wifi: Found 1 APs:\r\n.*wifi: {3}\[1\] SSID=Virtual network RSSI=-52 CH=6 Auth=3/,
  );

  const booted = board.nextBoot();
  port.write('restart\r');
  await booted;
  await expect.poll(port.text).toMatch(/Restarting\.\.\.[^]*MimiClaw ready/);
  expect(port.text()).not.toContain('\x1b');
});

test("setters write stock's keys, never echo a secret, and are all undone by config_reset", async () => {
  const { board, port, run } = await startTerminal();
  // No request may follow the Telegram and Feishu settings anywhere but to a closed port here.
  await (
    await pair(board)
  ).call('settings.set', {
    values: { 'telegram.baseUrl': 'http://127.0.0.1:9', 'feishu.baseUrl': 'http://127.0.0.1:9' },
  });
  const rows = [
    ['wifi_set old SECRET', 'WiFi credentials saved. Restart to apply.', 'wifi_config', 'ssid', 'old'],
    [
      'set_wifi "我的 家" "SECRET \\"q\\""',
      'WiFi credentials saved. Restart to apply.',
      'wifi_config',
      'password',
      'SECRET "q"',
    ],
    ['set_tg_token 1:SECRET', 'Telegram bot token saved.', 'tg_config', 'bot_token', '1:SECRET'],
    ['set_api_key sk-SECRET', 'API key saved.', 'llm_config', 'api_key', 'sk-SECRET'],
    ['set_model_provider openai', 'Model provider set.', 'llm_config', 'api_key', 'sk-SECRET'],
    ['set_model -- -m', 'Model set.', 'llm_config', 'model', '-m'],
    ['set_search_key SECRET', 'Search API key saved.', 'search_config', 'api_key', 'SECRET'],
    ['set_tavily_key SECRET', 'Tavily API key saved.', 'search_config', 'tavily_key', 'SECRET'],
    ['set_feishu_creds cli_1 SECRET', 'Feishu credentials saved.', 'feishu_config', 'app_secret', 'SECRET'],
    ['set_proxy 127.0.0.1 9 socks5', 'Proxy set. Restart to apply.', 'proxy_config', 'proxy_type', 'socks5'],
    ['clear_proxy', 'Proxy cleared. Restart to apply.', 'proxy_config', 'port', null],
  ] as const;
  for (const [line, output, namespace, key, value] of rows) {
    expect(await run(line)).toBe(output);
    expect(port.text()).not.toContain('SECRET');
    expect(board.settings.get(namespace, key)).toBe(value);
  }
  expect((await run('config_show')).split('\n')).toEqual([
    '=== Current Configuration ===',
    '  WiFi SSID     : 我的 家  [NVS]',
    '  WiFi Pass     : ********  [NVS]',
    '  TG Token      : ********  [NVS]',
    '  API Key       : ********  [NVS]',
    '  Model         : -m  [NVS]',
    '  Provider      : openai  [NVS]',
    '  Proxy Host    : (empty)  [not set]',
    '  Proxy Port    : (empty)  [not set]',
    '  Search Key    : ********  [NVS]',
    '  Tavily Key    : ********  [NVS]',
    '=============================',
  ]);
  expect(await run('set_model_provider anthropic')).toContain('API key was erased');

  await board.advance(1000);
  expect(board.settings.get('mimi_state', 'wifi_proven')).toContain('SECRET');
  expect(await run('config_reset')).toBe(
    'All NVS config cleared. Build-time defaults will be used on restart.',
  );
  for (const [, , namespace, key] of rows) expect(board.settings.get(namespace, key)).toBeNull();
  expect(board.settings.get('mimi_state', 'wifi_proven')).toBeNull();
  expect(await run('config_show')).toContain('  Provider      : anthropic  [build]');
});

test('mistakes are named as stock names them', async () => {
  const { port, run } = await startTerminal({ light: true });
  expect(await run('toString')).toBe('Unrecognized command');
  for (const [line, output] of [
    ['set_wifi home', 'set_wifi: missing option <password>'],
    ['set_model a b', 'set_model: unexpected argument "b"'],
    ['set_wifi home two SECRET', 'set_wifi: unexpected argument "********"'],
    ['set_model "a', 'set_model: a quote is not closed'],
    ['set_proxy host 80 ftp', 'Invalid proxy type: ftp. Use http or socks5.'],
    [`set_model ${'m'.repeat(300)}`, 'llm.model is 300 bytes long, and the limit is 127.'],
    ['tool_exec', 'Usage: tool_exec <name> [json]'],
    ['tool_exec gpio_read {', 'tool_exec status: ESP_ERR_INVALID_ARG\nError: invalid JSON input'],
    ['tool_exec nope', "tool_exec status: ESP_ERR_NOT_FOUND\nError: unknown tool 'nope'"],
    ['skill_show ../config/SOUL', 'Invalid skill name.'],
    ['skill_show nope', 'Skill not found: /spiffs/skills/nope.md'],
    ['feishu_send ou_1 hello', 'feishu_send status: ESP_FAIL'],
  ]) {
    expect(await run(line!)).toBe(output + FAILED);
    expect(port.text()).not.toContain('SECRET');
  }
  expect(await run('web_search cats')).toMatch(
    /^web_search status: ESP_ERR_INVALID_STATE\nError: No search API key/,
  );
});

test('memory, skills, sessions, tools and the schedule', async () => {
  const skill = '# Tea\n\nBrews 绿茶.\n';
  const { board, port, run } = await startTerminal({
    files: { 'skills/tea.md': skill, 'sessions/tg_-100.jsonl': '', 'memory/MEMORY.md': '' },
  });
  const memory = '记得 🐱 '.repeat(600);
  expect(await run('memory_read')).toBe('MEMORY.md is empty or not found.');
  expect(await run(`memory_write "${memory}"`)).toBe('MEMORY.md updated.');
  expect(await run('memory_read')).toBe(`=== MEMORY.md ===\n${memory}\n=================`);

  expect(await run('skill_list')).toMatch(
    /^=== Skills ===\n[^]*- \*\*Tea\*\*: Brews 绿茶\. \(read with: read_file \/spiffs\/skills\/tea\.md\)/,
  );
  expect(await run('skill_show tea')).toBe(`=== /spiffs/skills/tea.md ===\n${skill}\n============`);
  expect(await run('skill_search 绿茶')).toBe(
    '- /spiffs/skills/tea.md (matched at line 3)\nTotal matches: 1',
  );
  expect(await run('skill_search TEA.md')).toBe(
    '- /spiffs/skills/tea.md (matched in filename)\nTotal matches: 1',
  );
  expect(await run('skill_search zzz')).toBe('No skills matched keyword: zzz');

  expect(await run('session_list')).toBe('Sessions:');
  expect(port.text()).toContain('session:   Session: tg_-100.jsonl');
  expect(await run('session_clear -- -100')).toBe('Session cleared.');
  expect(await run('session_clear -100')).toBe('Session not found.');

  expect(await run('tool_exec gpio_write "{\\"pin\\":4,\\"state\\":1}"')).toBe(
    'tool_exec status: ESP_OK\nPin 4 set to HIGH',
  );
  expect(await run('tool_exec gpio_read {"pin":4}')).toBe('tool_exec status: ESP_OK\nPin 4 = HIGH');
  expect(await run('cron_start')).toBe('Cron service started.');
  expect(await run('heartbeat_trigger')).toBe(
    'Checking HEARTBEAT.md...\nHeartbeat: no actionable tasks found.',
  );

  board.fillFlash();
  expect(await run('memory_write lost')).toMatch(/flash is full.*\nCommand returned non-zero/);
  expect(board.files.text('memory/MEMORY.md')).toBe(memory);
});

test('chat needs no quotes, shows what a model says as plain text, and stops on Ctrl-C', async () => {
  const model = await startModel(({ userText }) =>
    userText.includes('wait') ? new Promise(() => {}) : { text: `\x1b[2J@mimi:T ${userText}` },
  );
  const { board, port, run, type } = await startTerminal({ light: true });
  await (await pair(board)).call('settings.set', { values: { 'llm.baseUrl': model.url } });
  expect(await run('chat it\'s 5" 长')).toBe('\ufffd[2J@mimi\u200b:T it\'s 5" 长');
  port.write('chat wait\r');
  await expect.poll(() => model.requests.length).toBe(2);
  expect(await type('\x03')).toEqual({ echo: 'Stopped.', output: '' });
});

test('revoking a pairing drops its link and its credential', async () => {
  const { board, run } = await startTerminal({ light: true });
  const [lost, kept] = [await pair(board, 'Lost laptop'), await pair(board, 'Desk')];
  expect(await run('pairing_list')).toBe('1. Lost laptop\n2. Desk');
  expect(await run('pairing_revoke 1')).toBe('Pairing revoked.');
  expect(await lost.closed).toMatchObject({ reason: 'The pairing was revoked.' });
  await expect(connect(board, lost.credential)).rejects.toThrow('does not know this credential');
  expect(await kept.call('status')).toMatchObject({ id: board.id });
});

test('safe mode keeps management and the console, without the agent', async () => {
  const broken = ';firmware = { ...firmware, start() { throw new Error("Broken."); } };';
  const { board, run } = await startTerminal({ bundle: (await readBuiltInBundle()) + broken });
  expect(await run('chat hello')).toBe(`The agent does not run in safe mode.${FAILED}`);
  expect(await run('set_model other')).toBe('Model set.');
  expect(await (await pair(board)).call('status')).toMatchObject({
    safeMode: true,
    crash: { summary: expect.stringContaining('Broken.') },
  });
});
