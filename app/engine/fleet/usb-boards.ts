import { setTimeout as sleep } from 'node:timers/promises';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { BoardKind } from '../../api/records.ts';
import type { Link } from '../drivers/link.ts';
import { boardIdOf } from '../drivers/serial/chips.ts';
import { identifyFirmware } from '../drivers/serial/identify.ts';
import type { FoundPort, Ports } from '../drivers/serial/ports.ts';
import { isLoopback } from '../drivers/stock/part.ts';
import { readSettings, type StockSetting } from '../drivers/stock/settings.ts';
import { StockShell } from '../drivers/stock/shell.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import { pair } from './adoption.ts';
import { kindOf, openWiredLink } from './connect-wired.ts';
import type { Fleet } from './fleet.ts';
import type { Member } from './member.ts';
import { isProvisional, newProvisionalId } from './ids.ts';
import { blankRecord } from './record.ts';
import { joinTwin } from './stock-boards.ts';

/** A board makes its key at its first boot. */
const CERTIFICATE_WAIT_MS = 20_000;
const CERTIFICATE_POLL_MS = 50;

export type Peek =
  | { kind: 'managed'; id: string; version: string }
  /** Only the chip's own socket tells a stock board's MAC. */
  | { kind: 'stock'; id: string | null }
  | { kind: 'silent' };

/** Turns what is on a port that the user has picked into a member of the fleet. Nothing here resets a board. */
export class UsbBoards {
  readonly #fleet: Fleet;
  readonly #ports: Ports;
  readonly #secrets: SecretStore;
  readonly #adopting = new Map<string, Promise<Member>>();

  constructor(fleet: Fleet, ports: Ports, secrets: SecretStore) {
    this.#fleet = fleet;
    this.#ports = ports;
    this.#secrets = secrets;
  }

  /** What answers on a port within `waitMs`, without adopting it. */
  async peek(path: string, waitMs?: number): Promise<Peek> {
    const port = await this.#ports.find(path);
    try {
      const link = await openWiredLink(this.#ports, port, '', waitMs);
      link.close();
      const { id, version } = link.status;
      return kindOf(link) === 'stock'
        ? { kind: 'stock', id: boardIdOf(port.usb) }
        : { kind: 'managed', id, version };
    } catch (error) {
      if (['no-console', 'timeout'].includes(toErrorData(error).code)) return { kind: 'silent' };
      throw error;
    }
  }

  async stockSettings(path: string): Promise<StockSetting[]> {
    const attachment = await this.#ports.attach(await this.#ports.find(path));
    try {
      const { kind, commands } = await identifyFirmware(attachment.console);
      if (kind !== 'stock')
        throw new FleetError('unsupported', `The board on ${path} does not run stock firmware.`);
      return await readSettings(new StockShell(attachment.console, commands));
    } finally {
      attachment.leave();
    }
  }

  /** Harmless if repeated. A managed board is paired, anew if it has lost the pairing. The member is online. */
  async adopt(path: string): Promise<Member> {
    const port = await this.#ports.find(path);
    const adopting =
      this.#adopting.get(port.path) ?? this.#adopt(port).finally(() => this.#adopting.delete(port.path));
    this.#adopting.set(port.path, adopting);
    return adopting;
  }

  /** The member for a MAC that the loader has read on a port, with the history of its provisional self. */
  async memberForMac(id: string, path: string, kind: BoardKind): Promise<Member> {
    const member = await this.#claim(id, await this.#ports.find(path), kind);
    this.#fleet.keepLinked(member).start();
    return member;
  }

  memberOn({ identity }: FoundPort): Member | undefined {
    return this.#fleet.all().find(({ record }) => record.port?.identity === identity);
  }

  async #adopt(port: FoundPort): Promise<Member> {
    const known = this.memberOn(port);
    // A second stock link would store each log line again, and relinking would end a turn under way.
    if (known?.liveLink?.port && known.record.kind === 'stock') return joinTwin(this.#fleet, known);
    const link = await openWiredLink(
      this.#ports,
      port,
      boardIdOf(port.usb) ?? known?.id ?? newProvisionalId(),
    );
    try {
      const kind = kindOf(link);
      // A board gives its credential once, so there must be somewhere to keep it before asking.
      if (kind === 'managed') await this.#secrets.unlock();
      const member = await this.#claim(link.status.id, port, kind);
      if (kind === 'managed') await this.#pair(member, link);
      // A link that works stays, as an update may be running on it.
      if (member.liveLink?.status.bootId === link.status.bootId) link.close();
      else this.#fleet.keepLinked(member).use(link);
      await this.#fleet.save([member]);
      return kind === 'stock' ? await joinTwin(this.#fleet, member) : member;
    } catch (error) {
      link.close();
      throw error;
    }
  }

  async #claim(id: string, port: FoundPort, kind: BoardKind): Promise<Member> {
    const fleet = this.#fleet;
    const earlier = this.memberOn(port);
    const member =
      fleet.find(id) ?? fleet.add({ ...blankRecord(id), kind, virtual: isLoopback(port.path) }, true);
    const { record } = member;
    member.adopted = true;
    if (earlier && earlier !== member && isProvisional(earlier.id)) {
      await fleet.merge(earlier, member);
    } else if (earlier && earlier !== member) {
      earlier.record.port = null;
      fleet.changed(earlier);
    }
    // A link that closes leaves its details in the record.
    if (record.kind !== kind) member.presence?.stop();
    // The two firmwares listen on different ports.
    if (record.kind !== kind)
      Object.assign(record, { kind, address: null, version: null, imageSha256: null });
    record.port = { path: port.path, identity: port.identity };
    await fleet.save([member]);
    fleet.changed(member);
    return member;
  }

  /** The cable proves who holds the board, so whatever certificate it names is the one to pin. */
  async #pair({ id, record }: Member, link: Link): Promise<void> {
    record.certificate = await certificateOf(link);
    if (record.sealedCredential) {
      const credential = await this.#secrets.open(id, record.sealedCredential);
      try {
        await link.call('auth', { credential });
        return;
      } catch (error) {
        if (toErrorData(error).code !== 'unpaired') throw error;
      }
    }
    record.sealedCredential = (await pair(id, this.#secrets, link)).sealedCredential;
  }
}

/** In the form that Node gives a peer's fingerprint. */
async function certificateOf(link: Link): Promise<string> {
  for (let waited = 0; waited < CERTIFICATE_WAIT_MS; waited += CERTIFICATE_POLL_MS) {
    const { certificateSha256 } = await link.call('endpoint', {});
    if (certificateSha256) return certificateSha256.toUpperCase().replace(/..(?!$)/g, '$&:');
    await sleep(CERTIFICATE_POLL_MS);
  }
  throw new FleetError('timeout', 'The board has not made its certificate. Its log may say why.');
}
