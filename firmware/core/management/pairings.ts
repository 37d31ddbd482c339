import { PAIRING_WINDOW_MS, PROTOCOL_VERSION } from '../../protocol/constants.ts';
import { BoardError } from '../../protocol/errors.ts';
import { PAIRING_ID_LENGTH } from '../../protocol/setup.ts';
import type { Board } from '../board/board.ts';
import type { Client } from '../board/calls.ts';
import { text } from '../board/checks.ts';
import { constantTimeEqual, hashText, randomHex } from '../board/crypto.ts';
import { Saved } from '../board/saved.ts';
import { oneLine } from '../board/text.ts';
import type { StatusReport } from './status.ts';

interface Pairing {
  name: string;
  /** Of the credential, which is random and so needs no slow hash. */
  sha256: string;
  /** Until the credential is first shown, the computer may have lost it before it could store it. */
  unproven?: true;
}

/** Together these keep the list within one NVS string. */
const MAX_PAIRINGS = 16;
const MAX_NAME_BYTES = 64;

const idOf = ({ sha256 }: Pairing): string => sha256.slice(0, PAIRING_ID_LENGTH);

/** Who may manage the board. mDNS tells whether anyone may, so it is published from here. */
export class Pairings {
  readonly #board: Board;
  readonly #saved: Saved<Pairing[]>;
  readonly #clients = new Map<Client, Pairing>();
  #pairings: Pairing[];
  #windowEndMs = 0;

  constructor(board: Board, status: StatusReport) {
    this.#board = board;
    this.#saved = new Saved(board.host, 'pairings');
    this.#pairings = this.#saved.read() ?? [];
    board.events.on('button', () => this.#openWindow());
    board.calls.add('pair', { name: text(255) }, ({ name }, { client }) => ({
      credential: this.#pair(client, name),
    }));
    board.calls.add('auth', { credential: text(255) }, ({ credential }, { client }) => {
      const pairing = this.#find(credential);
      this.#prove(pairing);
      this.#admit(client, pairing);
      return status.current();
    });
    board.calls.add('pairings.list', {}, () => ({
      pairings: this.#pairings.map((pairing) => ({ id: idOf(pairing), name: pairing.name })),
    }));
    board.calls.add('pairings.revoke', { id: text(64) }, ({ id }) => {
      this.revoke(this.#pairings.findIndex((pairing) => idOf(pairing) === id));
      return {};
    });
    this.#advertise();
  }

  names(): string[] {
    return this.#pairings.map(({ name }) => name);
  }

  /** By place in `names`. Whoever is connected under the pairing is dropped. */
  revoke(index: number): void {
    const revoked = this.#pairings[index];
    if (!revoked) throw new BoardError('not-found', 'There is no such pairing.');
    this.#store(this.#pairings.filter((pairing) => pairing !== revoked));
    this.#board.log.info('pairing', `Revoked ${revoked.name}`);
    // A client that revokes its own pairing gets its answer first.
    this.#board.timers.after(0, () => {
      for (const [client, pairing] of this.#clients)
        if (pairing === revoked) client.close('The pairing was revoked.');
    });
  }

  #openWindow(): void {
    const { host, log } = this.#board;
    if (this.#isOwned()) return log.info('pairing', 'BOOT ignored: a paired board pairs over USB only');
    this.#windowEndMs = host.system.uptimeMs() + PAIRING_WINDOW_MS;
    log.info('pairing', `Open for ${PAIRING_WINDOW_MS / 1000} s`);
  }

  #pair(client: Client, name: string): string {
    const { boot, host, log } = this.#board;
    const isByButton = !client.atConsole && !boot.pairingHeldOpen;
    if (isByButton && host.system.uptimeMs() >= this.#windowEndMs) {
      throw new BoardError(
        'pairing-closed',
        this.#isOwned()
          ? 'This board is paired already. Connect it by USB to pair another computer.'
          : "Press the board's BOOT button and pair within a minute, or connect it by USB.",
      );
    }
    if (isByButton && this.#pairings[0]?.unproven) this.revoke(0);
    if (this.#pairings.length >= MAX_PAIRINGS) {
      throw new BoardError(
        'unavailable',
        `The board holds ${MAX_PAIRINGS} pairings. Remove one with pairing_revoke at its console.`,
      );
    }
    const credential = randomHex(host, 32);
    const pairing: Pairing = {
      name: oneLine(name, MAX_NAME_BYTES),
      sha256: hashText(this.#board.host, credential),
    };
    if (isByButton) pairing.unproven = true;
    this.#store([...this.#pairings, pairing]);
    this.#windowEndMs = 0;
    log.info('pairing', `Paired with ${pairing.name} over ${client.atConsole ? 'USB' : 'the network'}`);
    this.#admit(client, pairing);
    return credential;
  }

  #isOwned(): boolean {
    return this.#pairings.some(({ unproven }) => !unproven);
  }

  #prove(pairing: Pairing): void {
    if (!pairing.unproven) return;
    delete pairing.unproven;
    this.#windowEndMs = 0;
    try {
      this.#saved.write(this.#pairings);
    } catch {
      // With a full NVS, the owner must still get in to make room. After a restart, the next `auth` tries again.
      this.#board.log.warn('pairing', `The pairing with ${pairing.name} cannot be saved as final`);
    }
  }

  #find(credential: string): Pairing {
    const hash = hashText(this.#board.host, credential);
    const [pairing] = this.#pairings.filter(({ sha256 }) => constantTimeEqual(sha256, hash));
    if (!pairing)
      throw new BoardError('unpaired', 'The board does not know this credential. Pair with it again.');
    return pairing;
  }

  #admit(client: Client, pairing: Pairing): void {
    if (client.atConsole) return;
    if (!this.#clients.has(client)) client.onClose(() => this.#clients.delete(client));
    this.#clients.set(client, pairing);
    client.name = pairing.name;
  }

  #store(pairings: Pairing[]): void {
    this.#saved.write(pairings);
    this.#pairings = pairings;
    this.#advertise();
  }

  #advertise(): void {
    const { id, version, virtual } = this.#board.boot;
    this.#board.host.network.advertise({
      id,
      version,
      protocol: String(PROTOCOL_VERSION),
      paired: this.#pairings.length > 0 ? '1' : '0',
      virtual: virtual ? '1' : '0',
    });
  }
}
