/** A program that answers as `idf.py` or a container engine would, and leaves a build folder with no machine code. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buildAppImage } from '../../app/formats/app-image.ts';
import { writeVirtualRelease } from '../../app/simulator/virtual-image.ts';
import { PROJECT_NAME, SLOT_SIZE } from '../../firmware/protocol/image.ts';

const { VERSION, FAULT, OWNER, IDF_TARGET, SDKCONFIG_DEFAULTS } = process.env;
const args = process.argv.slice(2);

if (args.includes('--version')) console.log(VERSION);
else if (args.includes('stat')) console.log(OWNER);
else if (FAULT === 'stopped') {
  console.error('Cannot connect to the daemon');
  process.exitCode = 1;
} else if (args.includes('info')) console.log('Server:');
else if (FAULT === 'compile' || IDF_TARGET || SDKCONFIG_DEFAULTS) process.exitCode = 1;
else {
  const folder = args[args.indexOf('-B') + 1];
  const version = args.find((arg) => arg.startsWith('-DPROJECT_VER='))!.split('=')[1];
  const padding = Buffer.alloc(FAULT === 'misplace' ? 16 : 0);
  const afterDescriptor = Buffer.concat([
    padding,
    await readFile('build/descriptor.bin'),
    Buffer.alloc(FAULT === 'oversize' ? SLOT_SIZE : 0),
  ]);
  await writeVirtualRelease(folder, { version, bundle: '' });
  await writeFile(
    join(folder, `${PROJECT_NAME}.bin`),
    buildAppImage({ project: PROJECT_NAME, version, afterDescriptor }),
  );
  await writeFile(join(folder, `${PROJECT_NAME}.elf`), '');
}
