import { FleetError } from '../../api/errors.ts';
import { MIN_PASSPHRASE_LENGTH } from '../../api/limits.ts';

/** The same however it was typed or saved: systems differ in how they spell "é", and editors add to a file's ends. */
export function normalisePassphrase(given: string): string {
  return given
    .replace(/^\ufeff/, '')
    .replace(/(?<![\r\n])[\r\n]+$/, '')
    .normalize('NFC');
}

export function checkNewPassphrase(passphrase: string): void {
  if (/[\p{Cc}\p{Cs}]/u.test(passphrase)) {
    throw new FleetError(
      'invalid',
      'The passphrase holds a line break, a control character or broken Unicode, so it could not be typed again.',
    );
  }
  if (Array.from(passphrase.trim()).length < MIN_PASSPHRASE_LENGTH)
    throw new FleetError('invalid', `The passphrase needs at least ${MIN_PASSPHRASE_LENGTH} characters.`);
}
