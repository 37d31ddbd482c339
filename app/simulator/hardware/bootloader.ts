import type { CrashReport, ResetReason, Rollback } from '../../../firmware/protocol/records.ts';
import { readRecord, type Shelf, type Shelves, writeRecord } from './shelf.ts';
import { type FactoryImage, Slot, type SlotImage } from './slot.ts';

const CRASHES_BEFORE_SAFE_MODE = 3;

/** Why the board is starting. */
export interface Reset {
  reason: ResetReason;
  crash?: CrashReport;
  trialExpired?: boolean;
}

export interface BootPlan {
  image: SlotImage;
  managementOnly: boolean;
}

interface Selection {
  running: 0 | 1;
  trial: 'none' | 'next' | 'running';
  /** The spare slot holds an image that has run well, to fall back on. */
  canFallBack: boolean;
  rollback: Rollback | null;
}

/** Chooses the slot and the entry point at each start. Nothing here depends on the script. */
export class Bootloader {
  readonly slots: [Slot, Slot];
  readonly #shelf: Shelf;
  #selection: Selection;
  /** Held in RTC memory on a real board, so a power cut clears it. */
  #crashes = 0;

  constructor({ slots, state }: Shelves, factory: FactoryImage) {
    this.slots = [new Slot(0, slots, factory), new Slot(1, slots, factory)];
    this.#shelf = state;
    const kept = readRecord(state, 'boot') as Selection | undefined;
    this.#selection = kept ?? { running: 0, trial: 'none', canFallBack: false, rollback: null };
  }

  get running(): Slot {
    return this.slots[this.#selection.running];
  }

  get spare(): Slot {
    return this.slots[this.#spareIndex];
  }

  get onTrial(): boolean {
    return this.#selection.trial === 'running';
  }

  get rollback(): Rollback | null {
    return this.#selection.rollback;
  }

  /** Even the management-only entry point has crashed, and there is no other slot to try. */
  get stranded(): boolean {
    return this.#crashes > CRASHES_BEFORE_SAFE_MODE;
  }

  /** Null if neither slot holds an image that starts. */
  start(reset: Reset): BootPlan | null {
    const { trial, canFallBack } = this.#selection;
    this.#crashes = reset.crash ? this.#crashes + 1 : 0;
    const spareStarts = (): boolean => typeof this.spare.image() !== 'string';
    if (typeof this.running.image() === 'string') {
      if (!spareStarts()) return null;
      this.#switchSlots({ trial: 'none', canFallBack: false, rollback: null });
    } else if (trial === 'next') {
      if (spareStarts()) this.#switchSlots({ trial: 'running', canFallBack: true, rollback: null });
      else this.#save({ trial: 'none' });
    } else if (trial === 'running' || (this.stranded && canFallBack && spareStarts())) {
      const rollback = { sha256: this.#runningImage().digest, ...causeOf(reset) };
      this.#switchSlots({ trial: 'none', canFallBack: false, rollback });
    }
    return { image: this.#runningImage(), managementOnly: this.#crashes >= CRASHES_BEFORE_SAFE_MODE };
  }

  /** The firmware has run long enough for earlier crashes not to count as "in a row". */
  markStable(): void {
    this.#crashes = 0;
  }

  /** A flasher has rewritten a slot or the boot selection. */
  select(running: 0 | 1): void {
    this.#save({ running, trial: 'none', canFallBack: false, rollback: null });
  }

  prepare(): void {
    this.#save({ trial: 'none', canFallBack: false, rollback: null });
  }

  activate(): void {
    this.#save({ trial: 'next' });
  }

  confirm(): void {
    if (this.onTrial) this.#save({ trial: 'none' });
  }

  get #spareIndex(): 0 | 1 {
    return this.#selection.running === 0 ? 1 : 0;
  }

  #runningImage(): SlotImage {
    const image = this.running.image();
    if (typeof image === 'string') throw new Error(`The board's firmware will not start. ${image}`);
    return image;
  }

  #switchSlots(change: Omit<Selection, 'running'>): void {
    this.#crashes = 0;
    this.#save({ ...change, running: this.#spareIndex });
  }

  #save(change: Partial<Selection>): void {
    this.#selection = { ...this.#selection, ...change };
    writeRecord(this.#shelf, 'boot', this.#selection);
  }
}

function causeOf({ reason, crash, trialExpired }: Reset): Omit<Rollback, 'sha256'> {
  if (crash) return { cause: 'crash', detail: crash.summary };
  if (trialExpired) return { cause: 'unconfirmed', detail: 'Nobody confirmed the image in time.' };
  if (reason === 'power') return { cause: 'power', detail: 'The board lost power during the trial.' };
  return { cause: 'unconfirmed', detail: 'The board was restarted during the trial.' };
}
