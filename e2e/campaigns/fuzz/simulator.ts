import { on } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { deflateSync } from 'node:zlib';
import { xorOf } from '../../../app/formats/app-image.ts';
import {
  encodeFrame,
  frameDecoder,
  LOADER_OP as OP,
  loaderPacket,
  words,
} from '../../../app/formats/loader-frames.ts';
import { startVirtualBoard } from '../../../app/simulator/board.ts';
import { readDump } from '../../../app/simulator/dump.ts';
import { LoaderFaults } from '../../../app/simulator/loader/faults.ts';
import { NorFlash } from '../../../app/simulator/loader/nor-flash.ts';
import { Rom } from '../../../app/simulator/loader/rom.ts';
import { FORMATS } from './formats.ts';
import { STATUS } from './samples.ts';
import type { Target } from './target.ts';

const FLASH_BYTES = 128 * 1024;
const request = (op: number, ...values: number[]) => loaderPacket('request', op, 0, words(...values));
const block = (op: number, data: Buffer) =>
  loaderPacket('request', op, 0xef ^ xorOf(data), Buffer.concat([words(data.length, 0, 0, 0), data]));
const WRITING = [
  request(OP.flashBegin, 8, 1, 1024, 4096),
  block(OP.flashData, Buffer.from('12345678')),
  request(OP.deflateBegin, 64, 1, 1024, 8192),
  block(OP.deflateData, deflateSync(Buffer.alloc(64))),
  request(OP.md5, 4096, 8192, 0, 0),
  request(OP.deflateEnd, 1),
];
const IN_ROM = [
  request(OP.readReg, 0x40001000),
  request(OP.writeReg, 0x60002000, 1, 1, 0),
  request(OP.romRead, 0, 64),
];
const IN_STUB = [
  request(OP.memEnd, 0, 0),
  request(OP.eraseRegion, 4096, 4096),
  request(OP.read, 0, 8192, 4096, 1),
  words(4096),
  words(8192),
];

async function runLoader(input: Buffer) {
  const flash = new NorFlash(Buffer.alloc(FLASH_BYTES), false, {} as never);
  const board = {
    id: STATUS.id,
    chip: 'esp32s3',
    flashBytes: FLASH_BYTES,
    flash,
    faults: new LoaderFaults(),
  } as const;
  const rom = new Rom({ ...board, send() {}, reboot() {} });
  for (const frame of frameDecoder()(input)) await rom.receive(frame);
}

async function startStockConsole() {
  const board = await startVirtualBoard({ stock: 'latest' });
  await board.advance(500);
  const { hostname, port } = new URL(board.serial);
  const usb = connect({ host: hostname, port: Number(port), noDelay: true });
  return { usb, printed: on(usb, 'data') };
}
let stock: Awaited<ReturnType<typeof startStockConsole>> | undefined;

/** Stock drops what comes while it is busy, so each line waits for the prompt after the one before. */
async function typeOnStock(input: Buffer) {
  const { usb, printed } = (stock ??= await startStockConsole());
  for (const line of input.toString('latin1').split(/[\r\n]/, 4)) {
    usb.write(`${line.slice(0, 250)}\r`, 'latin1');
    for (let text = ''; !text.includes('\r\nmimi>  ');) text += (await printed.next()).value;
  }
}

/** What virtual boards read. Those that run our firmware are in running.ts. */
export const SIMULATOR: Record<string, Target> = {
  "a virtual loader's requests": {
    shape: 'stream',
    seeds: [IN_ROM, IN_STUB].map((first) => Buffer.concat([...first, ...WRITING].map(encodeFrame))),
    maxBytes: 16_384,
    cost: 2,
    run: runLoader,
  },
  'a virtual stock console': {
    shape: 'text',
    seeds: [
      'memory_write "a \\"b"\rmemory_read',
      'set_proxy -- host 8080 http\rconfig_show',
      'skill_search a\rskill_show b\rsession_clear 1',
      'tool_exec write_file {\\"path\\":\\"/spiffs/a.md\\",\\"content\\":\\"a\\"}',
      'tool_exec edit_file {"path":"/spiffs/a.md","old_string":"a","new_string":"b"}',
      'tool_exec gpio_write {"pin":4,"state":1}\rtool_exec list_dir {"prefix":"/spiffs/"}',
    ],
    maxBytes: 1000,
    cost: 4,
    run: typeOnStock,
  },
  'a dump for a virtual board': {
    ...FORMATS['flash dump'],
    run: (input) => (writeFileSync('dump', input), readDump('dump')),
    refuses: ({ message }) => message.includes("is not a dump of a board's whole flash"),
  },
};
