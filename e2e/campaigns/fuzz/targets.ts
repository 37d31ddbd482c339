import { BOARDS } from './boards.ts';
import { FIRMWARE } from './firmware.ts';
import { FORMATS } from './formats.ts';
import { OWN_FILES } from './own-files.ts';
import { PAGE } from './page.ts';
import { RUNNING } from './running.ts';
import { SIMULATOR } from './simulator.ts';
import { STORED } from './stored.ts';
import { TYPED } from './typed.ts';

/** Every parser that we wrote in TypeScript. firmware/esp32/test/fuzz has those in C. */
export const TARGETS = {
  ...FORMATS,
  ...BOARDS,
  ...STORED,
  ...OWN_FILES,
  ...TYPED,
  ...PAGE,
  ...FIRMWARE,
  ...RUNNING,
  ...SIMULATOR,
};
