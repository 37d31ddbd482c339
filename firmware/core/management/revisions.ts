import { BoardError } from '../../protocol/errors.ts';
import { isSettingKey, normaliseSettings, type SettingKey } from '../../protocol/settings.ts';
import type { Board } from '../board/board.ts';
import { hashText, randomHex } from '../board/crypto.ts';
import { Saved } from '../board/saved.ts';

const REVISION_LENGTH = 16;

/**
 * A setting's revision is a hash of its value under a salt that never leaves the board. So it changes with
 * the value, whoever sets it, and tells nothing of a secret.
 */
export class Revisions {
  readonly #board: Board;
  #salt: string | null = null;

  constructor(board: Board) {
    this.#board = board;
  }

  of(key: SettingKey): string {
    const { host, settings } = this.#board;
    const salted = JSON.stringify([(this.#salt ??= this.#loadSalt()), key, settings.get(key)]);
    return hashText(host, salted).slice(0, REVISION_LENGTH);
  }

  /** A setting that someone else has given the very value that is wanted is no conflict. */
  requireUnchanged(base: Record<string, string>, values: Record<string, string>): void {
    const wanted = normaliseSettings(values);
    const changed = Object.keys(base)
      .filter(isSettingKey)
      .filter((key) => this.of(key) !== base[key] && wanted[key] !== this.#board.settings.get(key));
    if (changed.length > 0)
      throw new BoardError('conflict', `Someone else has changed ${changed.join(', ')}.`);
  }

  #loadSalt(): string {
    const { host, log } = this.#board;
    const saved = new Saved<string>(host, 'revision_salt');
    const kept = saved.read();
    if (kept) return kept;
    const salt = randomHex(host, 16);
    try {
      saved.write(salt);
    } catch (error) {
      // Settings must stay readable with NVS full, or nothing could be cleared to make room.
      log.fault('settings', error);
    }
    return salt;
  }
}
