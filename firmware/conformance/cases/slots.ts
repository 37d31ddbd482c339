import { BLOCK_SIZE } from '../../protocol/constants.ts';
import { readFleetDescriptor, SLOT_SIZE } from '../../protocol/image.ts';
import type { Case } from '../rig.ts';
import { equal, fails, holds, pattern, sameBytes } from '../check.ts';

const LARGE_BLOCK = 64 * 1024;

export const slotCases: Case[] = [
  {
    name: 'the running slot holds our image, and reads stay inside it',
    run({ host: { slots } }) {
      holds(readFleetDescriptor(slots.read('running', 0, BLOCK_SIZE)) !== null, 'the descriptor is there');
      equal(slots.read('spare', SLOT_SIZE - 1, 1).length, 1);
      fails('invalid', () => slots.read('running', SLOT_SIZE - 1, 2));
      fails('invalid', () => slots.read('spare', -1, 1));
    },
  },
  {
    name: 'the spare slot is NOR flash',
    needs: 'spareSlot',
    run({ host: { slots } }) {
      slots.prepare();
      slots.erase(0, 2 * BLOCK_SIZE);
      slots.write(BLOCK_SIZE - 500, pattern(1000));
      sameBytes(slots.read('spare', BLOCK_SIZE - 500, 1000), pattern(1000));
      slots.write(0, Uint8Array.of(0xf0, 0, 0xff, 0x55));
      slots.write(0, Uint8Array.of(0x3c, 0xff, 0xff, 0xaa));
      equal(slots.read('spare', 0, 4), Uint8Array.of(0x30, 0, 0xff, 0));
      slots.erase(0, BLOCK_SIZE);
      sameBytes(slots.read('spare', 0, BLOCK_SIZE), new Uint8Array(BLOCK_SIZE).fill(0xff));
      sameBytes(slots.read('spare', BLOCK_SIZE, 500), pattern(1000).subarray(500));
    },
  },
  {
    name: 'erasing part of a block, or past the slot, is refused',
    needs: 'spareSlot',
    run({ host: { slots } }) {
      fails('invalid', () => slots.erase(1, BLOCK_SIZE));
      fails('invalid', () => slots.erase(0, 100));
      fails('invalid', () => slots.erase(SLOT_SIZE, BLOCK_SIZE));
      fails('invalid', () => slots.write(SLOT_SIZE - 4, pattern(8)));
    },
  },
  {
    name: 'a copy of the running image verifies, until a bit of it changes',
    needs: 'spareSlot',
    async run(rig) {
      const { slots, system } = rig.host;
      slots.prepare();
      for (let offset = 0; offset < SLOT_SIZE; offset += LARGE_BLOCK) {
        slots.erase(offset, LARGE_BLOCK);
        slots.write(offset, slots.read('running', offset, LARGE_BLOCK));
        await rig.sleep(0);
      }
      equal(slots.verify(), system.boot().imageSha256);
      slots.write(BLOCK_SIZE, new Uint8Array(4));
      fails('invalid', () => slots.verify());
      fails('invalid', () => slots.activate());
    },
  },
];
