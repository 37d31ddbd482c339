import { startVirtualBoard } from './board.ts';
import { startDemoModel } from './demo-model/server.ts';
import { seeded } from './seeds.ts';
import { buildVirtualImage } from './virtual-image.ts';

const VERSION = '1.0.0';
const NEWER_VERSION = '1.1.0';

/** Each board's name, and what it remembers. */
const MEMORIES = {
  kitchen: ['The kettle relay is on pin 4', 'Bin day is Tuesday', 'No peanuts in any recipe'],
  greenhouse: ['The pump is on pin 5; never run it for over two minutes', 'Tomatoes were sown on 12 March'],
  workshop: [
    'The dust extractor is on pin 6',
    'The printer has a 0.4 mm nozzle',
    'M3 screws are running low',
  ],
  study: [
    'Quiet hours are 9 to 12',
    'Reading list: 三体, then Piranesi',
    'Briefings should be five lines at most',
  ],
  garage: ['The door sensor is on pin 7; high means open', 'The winter tyres are on the top shelf'],
};

export interface DemoFleet {
  /** Each as HOST:PORT. */
  addresses: string[];
  names: string[];
  /** A newer version, to update the boards to. */
  image: Uint8Array;
  close(): Promise<void>;
}

/** Five pairable virtual boards that talk to the scripted model. They are not advertised, and keep nothing. */
export async function startDemoFleet(): Promise<DemoFleet> {
  await using cleanups = new AsyncDisposableStack();
  const model = cleanups.adopt(await startDemoModel(), (server) => server.close());
  const settings = seeded({ 'llm.baseUrl': model.url, 'llm.model': 'scripted-demo', 'llm.apiKey': 'demo' });
  const addresses = [];
  for (const [name, facts] of Object.entries(MEMORIES)) {
    const files = {
      'memory/MEMORY.md': `# Memory\n\n${facts.map((fact) => `- ${fact}\n`).join('')}`,
      'config/USER.md': `# User\n\n- Keeps this board in the ${name}\n- Likes short answers and metric units\n`,
    };
    const board = await startVirtualBoard({ pairable: true, version: VERSION, settings, files });
    cleanups.defer(() => board.close());
    addresses.push(`${board.host}:${board.port}`);
  }
  const image = await buildVirtualImage({ version: NEWER_VERSION });
  const kept = cleanups.move();
  return { addresses, names: Object.keys(MEMORIES), image, close: () => kept.disposeAsync() };
}
