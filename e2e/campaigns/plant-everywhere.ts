import { expect, onTestFinished } from 'vitest';
import { connectToEngine } from '../../app/engine/process/connect.ts';
import { readAddress } from '../../app/engine/process/engine-address.ts';
import { SECRET_OF_URL } from '../../firmware/protocol/settings.ts';
import { startModel } from '../stand-ins/model.ts';
import { backUp } from '../support/app-data.ts';
import { startBoard, type TestBoard } from '../support/board.ts';
import { base64 } from '../support/engine.ts';
import { releaseOf, smallApp } from '../support/flashing.ts';
import { inNvs, planter, SECRET_KEYS, seeds, startEchoingService, tapConsole } from '../support/planting.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { startStockBoard } from '../support/usb.ts';

const STOCK_KEYS = SECRET_KEYS.filter((key) => key !== 'gateway.token');
export const LIST_ALL = { limit: 100_000 };

/** Uses every way by which a secret comes in, on an engine in a process of its own. */
export async function plantEverywhere() {
  const { planted, plant, values } = planter();
  const dataFolder = tempFolder();
  const engine = await connectToEngine({ dataFolder, interfaceAddress: '127.0.0.1' });
  onTestFinished(async () => {
    engine.close();
    await expect.poll(() => readAddress(dataFolder)).toBeNull();
  });
  /** All that the engine tells a client, which the CLI prints and the window shows. */
  const told: unknown[] = [];
  engine.onAny((_event, payload) => told.push(payload));
  const call: typeof engine.call = async (method, params) => {
    const result = await engine.call(method, params).catch((error) => {
      told.push(error.message);
      throw error;
    });
    told.push(result);
    return result;
  };
  const adopt = async (board: TestBoard) => {
    await call('fleet.addAddress', { address: `${board.host}:${board.port}` });
    return (await call('fleet.adopt', { boardId: board.id })).id;
  };
  const logged = (boardId: string, search: string) =>
    expect.poll(() => call('logs.query', { ...LIST_ALL, boardIds: [boardId], search })).not.toEqual([]);

  const talk = { question: 'zquestion40417', reply: 'zreply90210x' };
  const [echo, model, main, away, bare] = await Promise.all([
    startEchoingService(),
    startModel(() => ({ text: `It is ${talk.reply}.` })),
    startBoard({ light: true }),
    startBoard({ light: true }),
    startBoard({ light: true, joinWifi: (ssid) => (ssid === 'Attic' ? 'connected' : 'wrong-password') }),
  ]);
  const boardId = await adopt(main);
  await adopt(away);
  await call('files.sync', { boardId: away.id });
  away.cutPower();
  await call('app.watch', { boardIds: [main.id, away.id, bare.id] });
  const toEcho = Object.fromEntries(SECRET_OF_URL.map(([url]) => [url, echo.url]));
  const settingsBy = (way: string) => ({
    ...toEcho,
    ...values(way),
    'feishu.appId': `cli_${way.replace(' ', '')}`,
    'wifi.ssid': 'Attic',
  });

  // A conversation, then config, with services that quote each key as they refuse it.
  await call('settings.set', { boardId, values: { 'llm.baseUrl': model.url } });
  expect(await call('chat.send', { boardId, text: `What is ${talk.question}?` })).toMatchObject({
    state: 'done',
  });
  const configured = settingsBy('config');
  await call('settings.change', { boardIds: [boardId], values: configured });
  await expect.poll(() => main.settings.get('llm_config', 'api_key')).toBe(configured['llm.apiKey']);
  expect(await call('chat.send', { boardId, text: 'Hello' })).toMatchObject({
    error: expect.stringContaining('Refused'),
  });
  await call('doctor.run', { boardId, spend: true });
  await expect(call('setup.models', { boardId })).rejects.toThrow('Refused');
  await logged(boardId, 'Feishu answered');
  await logged(boardId, 'Telegram answered');
  await call('usb.adopt', { port: main.serial });
  await call('usb.run', { boardId, line: 'web_search weather' });
  for (const key of ['llm.apiKey', 'telegram.token', 'feishu.appSecret', 'search.tavilyKey'])
    expect(echo.echoed, key).toContain(configured[key]);

  // Values that are refused. A proxy takes no password, but people give it one.
  for (const refused of [
    { 'proxy.host': `me:${plant('proxy password')}@127.0.0.1` },
    { 'llm.baseUrl': `http://me:${plant('password in a URL')}@127.0.0.1` },
    { 'llm.apiKey': `${plant('key with a space')} x` },
  ]) {
    await expect(call('settings.change', { boardIds: [boardId], values: refused })).rejects.toThrow();
  }

  await expect
    .poll(async () => (await call('fleet.list', {})).find(({ id }) => id === away.id).status)
    .toBe('offline');
  expect(
    await call('settings.change', { boardIds: [away.id], values: settingsBy('queued config') }),
  ).toMatchObject([{ state: 'queued' }]);

  await call('profiles.save', { name: 'Class', settings: settingsBy('profile') });
  await call('profiles.apply', { name: 'Class', boardIds: [boardId], dryRun: true });
  await call('profiles.apply', { name: 'Class', boardIds: [boardId] });
  await call('profiles.drift', { name: 'Class' });

  // The wizard's calls, and then a roster for the same board.
  await call('setup.prepare', { port: bare.serial, overwrite: false });
  const join = (ssid: string, password: string) => call('setup.join', { boardId: bare.id, ssid, password });
  await expect(join('Cellar', plant('wrong password by wizard'))).rejects.toThrow('password');
  await join('Attic', plant('password by wizard'));
  await call('fleet.rename', { boardId: bare.id, name: 'hall' });
  const row = { name: 'hall', ...settingsBy('roster') };
  const roster = { data: base64(`${Object.keys(row)}\n${Object.values(row)}\n`), ports: [bare.serial] };
  await call('roster.plan', roster);
  await call('roster.run', { ...roster, overwrite: [] });
  await expect.poll(() => bare.settings.get('llm_config', 'api_key')).toBe(row['llm.apiKey']);

  // Stock: by config and typed at its console, which echoes; its log quotes a provider as it is.
  const stock = await startStockBoard({ light: true, settings: seeds(values('stock flash', STOCK_KEYS)) });
  const tap = await tapConsole(stock);
  const { id: stockId } = await call('usb.adopt', { port: tap.port });
  const onStock = values('stock config', STOCK_KEYS);
  const pairs = { 'wifi.ssid': 'Attic', 'feishu.appId': 'cli_planted' };
  await call('settings.set', { boardId: stockId, values: { ...pairs, ...onStock } });
  tap.print(`E (900) llm: API error 401: {"error":{"message":"Refused ${onStock['llm.apiKey']}"}}`);
  await logged(stockId, 'API error');
  tap.print(`E (900) feishu: No tenant token: {"msg":"Refused ${onStock['feishu.appSecret']}"}`);
  await logged(stockId, 'No tenant token');
  await call('usb.run', { boardId: stockId, line: `set_api_key ${plant('key at the console')}` });
  tap.print(`E (901) llm: Second error: Refused ${planted['key at the console']}`);
  await logged(stockId, 'Second error');
  await call('usb.run', {
    boardId: stockId,
    line: `set_proxy me:${plant('proxy password on stock')}@127.0.0.1 3128`,
  });
  await call('settings.set', { boardId: stockId, values: { 'llm.model': 'another' } });
  await call('usb.run', { boardId, line: `set_tg_token 13:${plant('token at the managed console')}` });

  // A USB backup, a dump, and a move from stock with a password that was compiled in.
  const dumped = await startBoard({ light: true, settings: seeds(values('dump')), files: { 'a.md': 'a' } });
  const dump = base64(dumped.readFlash());
  await call('images.import', { fileName: 'dump.bin', data: dump });
  const builtIn = { 'wifi.ssid': 'Attic', 'wifi.password': plant('password in a stock image') };
  const old = await startStockBoard({
    light: true,
    buildSettings: inNvs(builtIn),
    settings: seeds(values('USB backup', ['llm.apiKey', 'search.braveKey'])),
  });
  await call('flash.backup', { port: old.serial });
  const settings = { 'wifi.password': builtIn['wifi.password'] };
  await call('flash.migrate', { port: old.serial, source: releaseOf(smallApp('2.0.0')), settings });

  const backup = await backUp(engine, plant('passphrase'));
  return { planted, talk, dataFolder, call, told, backup, boards: { main, bare, stock, old } };
}
