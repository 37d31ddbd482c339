import type { Hardware } from '../hardware/hardware.ts';
import { PACE } from '../pace.ts';
import type { ScriptLoop } from './script-loop.ts';

/** Counts and paces the script's use of flash, and is where a planned power cut strikes. */
export interface FlashAccess {
  spend(ms: number): void;
  read(bytes: number): void;
  /** `apply` is told how many of the bytes reach the flash. */
  write(bytes: number, apply: (written: number) => void): void;
  /** A small change that a power cut leaves whole or absent. */
  writeAtomically(apply: () => void): void;
}

const PAGE_BYTES = 256;

export function accessFlash(hardware: Hardware, loop: ScriptLoop): FlashAccess {
  const { counters } = hardware;
  const write: FlashAccess['write'] = (bytes, apply) => {
    // A light board's script runs on to the end of its event after the cut, and must change nothing.
    if (!loop.alive) return;
    const { plannedCut } = hardware;
    if (++counters.flashWrites !== plannedCut?.atWrite) return apply(bytes);
    try {
      apply(Math.floor(bytes / 2));
    } finally {
      plannedCut.cut();
    }
  };
  return {
    spend: (ms) => loop.spend(ms),
    read(bytes) {
      counters.flashBytesRead += bytes;
      loop.spend(bytes * PACE.readPerByte);
    },
    write,
    writeAtomically(apply) {
      loop.spend(PAGE_BYTES * PACE.writePerByte);
      write(PAGE_BYTES, (written) => {
        if (written === PAGE_BYTES) apply();
      });
    },
  };
}
