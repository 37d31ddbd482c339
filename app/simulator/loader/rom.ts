import { xorOf } from '../../formats/app-image.ts';
import { md5, SECTOR_SIZE } from '../../formats/bytes.ts';
import { FRAME_HEADER_SIZE, LOADER_OP as OP, loaderPacket, words } from '../../formats/loader-frames.ts';
import type { LoaderFaults } from './faults.ts';
import type { Region } from './flash-chip.ts';
import { IncomingWrite } from './incoming-write.ts';
import type { NorFlash } from './nor-flash.ts';
import { type ChipName, CHIPS, Registers } from './registers.ts';

export const ACK_SIZE = 4;
const ROM_SYNC_VALUE = 0x20120707;
const REPEATS = 8;
const CHECKSUM_SEED = 0xef;
const DATA_PREFIX_SIZE = 16;
const ROM_READ_SIZE = 64;
/** As the ROM and as the stub report them. */
const FAILURES = {
  unknown: [0x05, 0xff],
  invalid: [0x05, 0xc3],
  notBegun: [0x06, 0xc6],
  checksum: [0x07, 0xc1],
  inflate: [0x0b, 0xc7],
} as const;

export interface RomBoard {
  id: string;
  chip: ChipName;
  flashBytes: number;
  flash: NorFlash;
  faults: LoaderFaults;
  send(packet: Buffer): void;
  reboot(): void;
}

interface Request {
  op: number;
  checksum: number;
  data: Buffer;
}

interface Reply {
  value?: number;
  data?: Buffer;
  failure?: keyof typeof FAILURES;
  /** Runs once the reply has gone. */
  after?: () => void;
}

interface Reading {
  data: Buffer;
  packetSize: number;
  window: number;
  sent: number;
}

/** The ROM's serial loader, which acts as the stub once a program has been loaded and started. */
export class Rom {
  readonly #board: RomBoard;
  readonly #registers: Registers;
  #stub = false;
  #writing: IncomingWrite | null = null;
  #reading: Reading | null = null;

  constructor(board: RomBoard) {
    this.#board = board;
    this.#registers = new Registers(board.id, board.chip, board.flashBytes);
  }

  /** Frames are taken one at a time. */
  async receive(frame: Buffer): Promise<void> {
    if (this.#reading)
      return this.#continueRead(this.#reading, frame.length === ACK_SIZE ? frame.readUInt32LE() : null);
    if (frame.length < FRAME_HEADER_SIZE || frame[0] !== 0) return;
    const op = frame.readUInt8(1);
    const request = { op, checksum: frame.readUInt32LE(4), data: frame.subarray(FRAME_HEADER_SIZE) };
    const reply = await this.#run(request).catch((error: unknown): Reply => {
      // Arguments that are missing, or lie beyond the flash.
      if (error instanceof RangeError) return { failure: 'invalid' };
      throw error;
    });
    await this.#board.flash.idle();
    const { value = 0, data = Buffer.alloc(0), failure, after } = reply;
    const status = Buffer.alloc(this.#stub ? 2 : 4);
    if (failure) status.set([1, FAILURES[failure][this.#stub ? 1 : 0]]);
    const packet = loaderPacket('reply', op, value, Buffer.concat([data, status]));
    const times = op === OP.sync || (failure === 'unknown' && !this.#stub) ? REPEATS : 1;
    for (let time = 0; time < times; time++) this.#board.send(packet);
    after?.();
  }

  async #run(request: Request): Promise<Reply> {
    const { op, data } = request;
    const { flash, chip } = this.#board;
    const word = (index: number): number => data.readUInt32LE(index * 4);
    const reboot = (): void => this.#board.reboot();
    switch (op) {
      case OP.sync:
        return { value: this.#stub ? 0 : ROM_SYNC_VALUE };
      case OP.securityInfo:
        return { data: words(0, 0, 0, CHIPS[chip].id, 0) };
      case OP.readReg:
        return { value: this.#registers.read(word(0)) };
      case OP.writeReg:
        for (let at = 0; at < data.length / 4; at += 4)
          this.#registers.write(word(at), word(at + 1), word(at + 2));
        return this.#registers.watchdogArmed ? { after: reboot } : {};
      case OP.attachFlash:
      case OP.setFlashParams:
      case OP.changeBaud:
      case OP.memBegin:
        return {};
      case OP.memData:
        return blockOf(request) ? {} : { failure: 'checksum' };
      case OP.memEnd:
        return word(0) === 0 ? { after: () => this.#startStub() } : {};
      case OP.flashBegin:
      case OP.deflateBegin: {
        const how = { compressed: op === OP.deflateBegin, eraseFirst: !this.#stub };
        this.#writing = new IncomingWrite(flash, this.#region(word(3), word(0)), how);
        return {};
      }
      case OP.flashData:
      case OP.deflateData:
        return this.#takeBlock(request);
      case OP.flashEnd:
      case OP.deflateEnd:
        this.#writing = null;
        return word(0) === 0 ? { after: reboot } : {};
      case OP.md5: {
        const digest = md5(this.#read(word(0), word(1)));
        return { data: this.#stub ? digest : Buffer.from(digest.toString('hex')) };
      }
      default:
        if (this.#stub) return this.#runInStub(op, word);
        if (op !== OP.romRead) return { failure: 'unknown' };
        return { data: Buffer.concat([this.#read(word(0), word(1))], ROM_READ_SIZE) };
    }
  }

  #runInStub(op: number, word: (index: number) => number): Reply {
    const { flash, flashBytes } = this.#board;
    if (op === OP.eraseAll) flash.erase(0, flashBytes);
    else if (op === OP.eraseRegion) {
      const { offset, size } = this.#region(word(0), word(1));
      if (offset % SECTOR_SIZE !== 0 || size % SECTOR_SIZE !== 0) return { failure: 'invalid' };
      flash.erase(offset, offset + size);
    } else if (op === OP.read) {
      const { offset, size } = this.#region(word(0), word(1));
      if (word(2) === 0 || word(3) === 0) return { failure: 'invalid' };
      const data = flash.bytes.subarray(offset, offset + size);
      const reading = (this.#reading = { data, packetSize: word(2), window: word(3), sent: 0 });
      return { after: () => this.#continueRead(reading, 0) };
    } else return { failure: 'unknown' };
    return {};
  }

  /** Anything but an acknowledgement ends the read. Flash is read as it is sent, which takes far longer. */
  #continueRead(reading: Reading, acknowledged: number | null): void {
    const { data, packetSize, window } = reading;
    if (acknowledged === null || acknowledged >= data.length) {
      this.#reading = null;
      return this.#board.send(md5(data));
    }
    while (reading.sent < Math.min(data.length, acknowledged + window * packetSize)) {
      const packet = data.subarray(reading.sent, reading.sent + packetSize);
      reading.sent += packet.length;
      this.#board.send(this.#board.faults.strikes('shortRead') ? packet.subarray(0, -3) : packet);
    }
  }

  async #takeBlock(request: Request): Promise<Reply> {
    const { faults } = this.#board;
    const writing = this.#writing;
    const block = blockOf(request);
    if (!writing) return { failure: 'notBegun' };
    if (!block) return { failure: 'checksum' };
    const data = faults.strikes('failedBlock') ? null : await writing.unpack(block);
    if (!data) {
      this.#writing = null;
      return { failure: 'inflate' };
    }
    if (faults.strikes('wrongBits')) data[0] = ~(data[0] ?? 0);
    // The stub answers once it has finished the block before, so that the next one travels while it writes.
    if (this.#stub) return { after: () => writing.write(data) };
    writing.write(data);
    return {};
  }

  #startStub(): void {
    this.#stub = true;
    this.#board.send(Buffer.from('OHAI'));
  }

  #read(offset: number, size: number): Buffer {
    return this.#board.flash.read(this.#region(offset, size).offset, size);
  }

  #region(offset: number, size: number): Region {
    if (offset + size > this.#board.flashBytes) throw new RangeError('The region lies beyond the flash.');
    return { offset, size };
  }
}

/** Null if the block was damaged on its way. */
function blockOf({ data, checksum }: Request): Buffer | null {
  const block = data.subarray(DATA_PREFIX_SIZE);
  return block.length === data.readUInt32LE(0) && (CHECKSUM_SEED ^ xorOf(block)) === checksum ? block : null;
}
