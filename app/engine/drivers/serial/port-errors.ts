import { FleetError, toErrorData } from '../../../api/errors.ts';
import { chipName, isBridge } from './chips.ts';
import type { ListedPort } from './port.ts';

export function unplugged(path: string): FleetError {
  return new FleetError(
    'offline',
    `${path} went away. Check that the cable is in at both ends, and try again.`,
  );
}

/** serialport gives no error codes, only the system's words. */
export function openFailure(path: string, cause: unknown, platform = process.platform): FleetError {
  const { message } = toErrorData(cause);
  // Windows says "Access denied" of a port that another program has open.
  if (/busy|cannot lock|temporarily unavailable|access denied/i.test(message)) {
    const modem = platform === 'linux' ? ' ModemManager also holds a new port for some seconds.' : '';
    const remedy = `Close the serial monitor, IDE or esptool that has it open.${modem}`;
    return new FleetError('busy', `${path} is in use by another program. ${remedy}`, { cause });
  }
  if (/permission denied|not permitted/i.test(message)) {
    // A running engine keeps its old groups, and the rule serves only whoever is logged in at the screen.
    const remedy =
      platform === 'linux'
        ? 'Run "sudo usermod -aG dialout $USER" (uucp on Arch), quit the app and any "mimifleet serve", and log ' +
          'in again. On a desktop, you can instead install 70-mimifleet.rules and plug the board in again.'
        : 'Allow the accessory in the system settings, and plug it in again.';
    return new FleetError('permission', `You are not allowed to open ${path}. ${remedy}`, { cause });
  }
  if (/no such (file|device)|not found/i.test(message)) {
    const remedy = 'Plug the board in with a data cable, as some only charge.';
    return new FleetError('not-found', `There is no port ${path}. ${remedy}`, { cause });
  }
  return new FleetError('invalid', `${path} cannot be opened as a serial port (${message}).`, { cause });
}

/** The port opens, and no console answers on it. */
export function noConsole({ path, usb }: ListedPort): FleetError {
  if (isBridge(usb)) {
    return new FleetError(
      'no-console',
      `No console answers on ${path}, a ${chipName(usb)} bridge. MimiClaw's console is on the board's other ` +
        'socket: move the cable from COM or UART to the one marked USB. Flashing works on either.',
    );
  }
  return new FleetError(
    'no-console',
    `No console answers on ${path}. If the board has MimiClaw, press its reset button and try again; ` +
      'if it is blank or runs something else, flash it.',
  );
}
