import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { fileURLToPath } from 'node:url';
import { InvalidArgumentError, program } from 'commander';
import { PROJECT_NAME } from '../../firmware/protocol/image.ts';
import { openPort } from './port.ts';
import { testBoard } from './test-board.ts';

const LAST_BUILD = new URL(`../../firmware/esp32/build/release/${PROJECT_NAME}.bin`, import.meta.url);
const WARNING =
  'The board will restart twice, and its outputs may drop. Its files, settings and firmware stay;\n' +
  'the earlier firmware in its spare slot is overwritten.';

function parsePin(text: string) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('A pin is a number.');
  return Number(text);
}

async function isAgreed() {
  if (!process.stdin.isTTY) return false;
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  return /^y/i.test(await terminal.question('Go on? [y/N] '));
}

program
  .name('npm run test:board --')
  .description('Run the Host conformance suite, and an update with rollback, on a board')
  .argument('<port>', 'a device path, or socket://HOST:PORT')
  .option('--image <path>', 'an app image of the firmware', fileURLToPath(LAST_BUILD))
  .option(
    '--address <address>',
    "this computer's address on the board's network, where test servers will listen",
  )
  .option('--pin <number>', 'a pin with nothing attached, which the suite may drive', parsePin)
  .option('--yes', 'do not ask before restarting the board')
  .parse();

const [portName] = program.args;
const options = program.opts();
const address = options.address ?? (portName.startsWith('socket://') ? '127.0.0.1' : undefined);
if (!address)
  program.error("Give --address: this computer's address on the board's network.", { exitCode: 2 });
// npm runs scripts in the project's root, and names the folder where the command was typed.
const image = await readFile(resolve(process.env.INIT_CWD ?? '', options.image)).catch(() =>
  program.error(`${options.image} cannot be read. Run \`npm run firmware:build\`, or give --image.`, {
    exitCode: 2,
  }),
);
console.error(WARNING);
if (!options.yes && !(await isAgreed()))
  program.error('Nothing was done. To go on unasked, give --yes.', { exitCode: 2 });

const counts = { passed: 0, failed: 0, skipped: 0 };
try {
  const port = await openPort(portName);
  port.on('error', (error) => program.error(`${portName} failed: ${error.message}`));
  await testBoard(port, {
    image,
    address,
    pin: options.pin,
    report({ name, outcome, detail }) {
      counts[outcome]++;
      console.log(`${outcome.padEnd(8)}${name}${detail ? ` (${detail})` : ''}`);
    },
  }).finally(() => new Promise((closed) => port.end(closed)));
} catch (error) {
  program.error((error as Error).message);
}
console.log(`${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
process.exitCode = counts.failed > 0 ? 1 : 0;
