import type { Host } from '../../../firmware/core/host.ts';
import { BLOCK_SIZE } from '../../../firmware/protocol/constants.ts';
import { SLOT_SIZE } from '../../../firmware/protocol/image.ts';
import type { Hardware } from '../hardware/hardware.ts';
import type { Slot, SlotImage } from '../hardware/slot.ts';
import { PACE } from '../pace.ts';
import type { FlashAccess } from './flash-access.ts';
import { checkRange, HostFailure } from './host-error.ts';

const LARGE_BLOCK = 64 * 1024;

function eraseTime(offset: number, length: number): number {
  const large = Math.max(0, Math.floor((offset + length) / LARGE_BLOCK) - Math.ceil(offset / LARGE_BLOCK));
  return large * PACE.eraseBlock + ((length - large * LARGE_BLOCK) / BLOCK_SIZE) * PACE.eraseSector;
}

export function createSlots({ bootloader }: Hardware, flash: FlashAccess): Host['slots'] {
  function writableSpare(): Slot {
    if (bootloader.onTrial) throw new HostFailure('busy', 'The running image is still on trial.');
    return bootloader.spare;
  }

  function verified(slot: Slot): SlotImage {
    const image = slot.image();
    if (typeof image === 'string') throw new HostFailure('invalid', image);
    flash.read(image.length);
    return image;
  }

  return {
    read(slot, offset, length) {
      checkRange(offset, length, SLOT_SIZE);
      flash.read(length);
      return new Uint8Array(bootloader[slot].read(offset, length));
    },
    prepare() {
      writableSpare();
      flash.writeAtomically(() => bootloader.prepare());
    },
    erase(offset, length) {
      const spare = writableSpare();
      checkRange(offset, length, SLOT_SIZE);
      if (offset % BLOCK_SIZE !== 0 || length % BLOCK_SIZE !== 0) {
        throw new HostFailure('invalid', 'Flash is erased in whole blocks of 4 KB.');
      }
      flash.spend(eraseTime(offset, length));
      flash.write(length, (erased) => spare.erase(offset, erased));
    },
    write(offset, bytes) {
      const spare = writableSpare();
      checkRange(offset, bytes.length, SLOT_SIZE);
      flash.spend(bytes.length * PACE.writePerByte);
      flash.write(bytes.length, (written) => spare.write(offset, bytes.subarray(0, written)));
    },
    verify: () => verified(bootloader.spare).digest,
    activate() {
      // ESP-IDF checks the image again before it selects a slot.
      verified(writableSpare());
      flash.writeAtomically(() => bootloader.activate());
    },
    confirm: () => flash.writeAtomically(() => bootloader.confirm()),
  };
}
