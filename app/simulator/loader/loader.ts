import { encodeFrame, frameDecoder, LOADER_OP, loaderPacket } from '../../formats/loader-frames.ts';
import type { Hardware } from '../hardware/hardware.ts';
import type { Wire } from '../hardware/wire.ts';
import type { Machine } from '../machine.ts';
import { NorFlash } from './nor-flash.ts';
import { ACK_SIZE, Rom } from './rom.ts';

const SYNC_DATA = Buffer.concat([Buffer.from([0x07, 0x07, 0x12, 0x20]), Buffer.alloc(32, 0x55)]);
const SYNC_FRAME = encodeFrame(loaderPacket('request', LOADER_OP.sync, 0, SYNC_DATA));

/**
 * A socket has no reset lines. So the board enters its loader on a SYNC frame, and leaves it when told to, or
 * when the computer that sent the frame hangs up.
 */
export function watchForLoader(hardware: Hardware, machine: Machine): void {
  let recent: Buffer = Buffer.alloc(0);
  let session: { computer: Wire; receive: (bytes: Buffer) => void } | null = null;

  const enter = (): ((bytes: Buffer) => void) => {
    const { id, options, counters, usb, loaderFaults: faults } = hardware;
    const { paced = false, chip = 'esp32s3', flashMegabytes = 16 } = options;
    machine.stop('sudden');
    const flash = new NorFlash(hardware.flash.read(), paced, counters);
    let running = true;
    machine.onStop = () => {
      running = false;
      session = null;
      hardware.flash.store(flash.bytes, (region) => flash.isChanged(region));
    };
    const rom = new Rom({
      id,
      chip,
      flashBytes: flashMegabytes * 1024 ** 2,
      flash,
      faults,
      send: (packet) => running && usb.write(encodeFrame(packet)),
      reboot: () => running && machine.reboot({ reason: 'usb' }, 'sudden'),
    });
    const take = async (frame: Buffer): Promise<void> => {
      if (!running) return;
      if (!faults.strikes('pulledCable')) return rom.receive(frame);
      machine.stop('sudden');
      usb.unplug();
    };
    const decode = frameDecoder();
    let last = Promise.resolve();
    return (bytes) => {
      // The stub has no buffer ready for a command that comes right behind an acknowledgement.
      const frames = decode(bytes).filter(
        (frame, index, all) => frame.length === ACK_SIZE || all[index - 1]?.length !== ACK_SIZE,
      );
      for (const frame of frames) last = last.then(() => take(frame));
    };
  };

  hardware.usb.intercept = (bytes, computer) => {
    if (session?.computer === computer) {
      session.receive(bytes);
      return true;
    }
    const seen = Buffer.concat([recent, bytes]);
    const start = seen.indexOf(SYNC_FRAME);
    recent = start < 0 ? seen.subarray(1 - SYNC_FRAME.length) : Buffer.alloc(0);
    if (start < 0) return session !== null;
    const receive = enter();
    const mine = (session = { computer, receive });
    computer.once('close', () => {
      if (session === mine) machine.reboot({ reason: 'usb' }, 'sudden');
    });
    receive(seen.subarray(start));
    return true;
  };
}
