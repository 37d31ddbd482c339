import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { FleetClient } from '../../../app/api/client.ts';
import { addToLibrary } from '../../../app/cli/library.ts';
import { writeVirtualRelease } from '../../../app/simulator/virtual-image.ts';
import { serveModel } from '../../stand-ins/model-server.ts';
import { startBoard, type TestBoard } from '../../support/board.ts';

/** Sets up the fleet that a page takes for granted, and gives what stands in for the words that only a reader's desk has. */
type Scene = (client: FleetClient, folder: string) => Promise<Record<string, string>>;

export const FILES = {
  'key.txt': 'sk-ant-first\n',
  'new-key.txt': 'sk-ant-second\n',
  'wifi.txt': 'correct horse\n',
  'token.txt': '123456:ABC-token\n',
  'secret.txt': 'feishu-secret\n',
  'passphrase.txt': 'correct horse battery staple\n',
  'passphrase.txt': 'four random words here\n',
  'soul.md': '# Soul\n\nBe patient.\n',
  'maths.md': '# Maths\n\nHelp with sums.\n',
};

const addressOf = ({ host, port }: TestBoard): string => `${host}:${port}`;
const startBlank = (): Promise<TestBoard> => startBoard({ light: true, blank: true });

async function startHouse(client: FleetClient): Promise<TestBoard> {
  const [kitchen] = await Promise.all(
    ['kitchen', 'study', 'garage'].map(async (name) => {
      const board = await startBoard({ light: true });
      const { id: boardId } = await client.call('fleet.addAddress', { address: addressOf(board) });
      await client.call('fleet.adopt', { boardId });
      await client.call('fleet.rename', { boardId, name });
      await client.call('fleet.tag', { boardIds: [boardId], add: ['house'], remove: [] });
      await client.call('files.sync', { boardId });
      return board;
    }),
  );
  return kitchen!;
}

const house: Scene = async (client) => ({ '/dev/ttyACM0': (await startHouse(client)).serial });

const noBoards: Scene = () => Promise.resolve({});

const SCENES: Record<string, Scene> = {
  'README.md': noBoards,
  'docs/simulator.md': noBoards,
  'docs/install.md': () => Promise.resolve({ '--port 8080': '--port 0' }),

  'docs/getting-started.md': async (client, folder) => {
    const model = await serveModel(() => ({ text: 'Noted.' }));
    onTestFinished(() => model.close());
    const [blank, unpaired] = await Promise.all([startBlank(), startBoard({ light: true, mdns: true })]);
    await writeVirtualRelease(join(folder, 'first'), { version: '0.1.0' });
    await addToLibrary(client, join(folder, 'first'));
    return {
      '/dev/ttyACM0': blank.serial,
      'mimi-c0a1f4': `mimi-${blank.id.slice(6)}`,
      'http://192.168.1.20:11434': model.url,
      qwen3: 'stand-in',
      // Other tests advertise their boards on loopback too.
      'adopt all': `adopt ${unpaired.id}`,
    };
  },

  'docs/moving-from-stock.md': async () => {
    const { id, serial, host, gatewayPort } = await startBoard({ light: true, stock: 'latest' });
    // A virtual board holds its management port even under stock, where a real one has nothing listening.
    const gone = await startBlank();
    await gone.close();
    return {
      '/dev/ttyACM0': serial,
      '192.168.1.0/24': `${host}/32 --management-port ${gone.port} --gateway-port ${gatewayPort}`,
      '192.168.1.40': `${host}:${gatewayPort}`,
      kitchen: id,
    };
  },

  'docs/setup.md': async () => ({
    '/dev/ttyACM*': (await Promise.all([startBlank(), startBlank()])).map(({ serial }) => serial).join(' '),
  }),

  'docs/usb.md': async (client, folder) => ({
    ...(await house(client, folder)),
    '/dev/ttyACM1': (await startBlank()).serial,
  }),

  'docs/memory.md': async (client) => {
    const { id: boardId } = await startHouse(client);
    const [first] = await client.call('files.history', { boardId, path: 'memory/MEMORY.md' });
    await client.call('files.write', { boardId, path: 'memory/MEMORY.md', data: btoa('- Sow tomatoes\n') });
    return { 'MEMORY.md 42': `MEMORY.md ${first!.version}` };
  },

  'docs/updates.md': async (client) => {
    await startHouse(client);
    const hour = (ahead: number): string =>
      `${String((new Date().getHours() + ahead) % 24).padStart(2, '0')}:00`;
    return { '--watch 300': '--watch 0', '22:00-06:00': `${hour(0)}-${hour(2)}` };
  },
};

export function sceneOf(path: string): Scene {
  return SCENES[path] ?? house;
}
