import { BlockList } from 'node:net';
import { networkInterfaces } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JoinFailure } from '../../../firmware/protocol/setup.ts';
import { ADVICE } from '../../api/advice.ts';
import { FleetError } from '../../api/errors.ts';
import type { Reach, WifiNetwork } from '../../api/setup-records.ts';
import type { Services } from '../feature.ts';
import { connectPaired } from '../fleet/connect-paired.ts';
import type { Member } from '../fleet/member.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import type { Changes } from './changes.ts';
import { cleanValues } from './values.ts';

const JOIN_WAIT_MS = 30_000;
const JOIN_POLL_MS = 150;
/** A weak signal can fail one attempt with the right password, and the board tries again after a second. */
const SECOND_TRY_MS = 4000;
const ANNOUNCEMENT_WAIT_MS = 3000;

const ENTERPRISE =
  'is an enterprise network, which asks for a user name, and a board cannot log in to one. Ask for a network with a shared password, often called IoT or devices, or use a travel router or a phone hotspot.';

/** Gets a board onto Wi-Fi, and finds out whether this computer can follow. */
export class Network {
  readonly #services: Services;
  readonly #secrets: SecretStore;
  readonly #changes: Changes;

  constructor(services: Services, secrets: SecretStore, changes: Changes) {
    this.#services = services;
    this.#secrets = secrets;
    this.#changes = changes;
  }

  async scan(member: Member): Promise<WifiNetwork[]> {
    return (await member.linkFor('setup').call('wifi.scan', {})).networks;
  }

  async join(member: Member, ssid: string, password: string): Promise<void> {
    if (!ssid.trim()) throw new FleetError('invalid', 'Choose a network, or type its name.');
    if (!member.linkFor('setup').port) {
      throw new FleetError(
        'unsupported',
        `Connect ${member.record.name} by USB to watch it join, or change wifi.ssid and wifi.password in its settings.`,
      );
    }
    await this.#changes.send(member, cleanValues({ 'wifi.ssid': ssid, 'wifi.password': password }));
    await this.awaitJoin(member, ssid);
  }

  /** Waits for the network in the board's settings, if there is one. */
  async awaitJoin(member: Member, ssid: string): Promise<void> {
    const failure = await this.#outcome(member);
    if (failure) throw await this.#explain(member, ssid, failure);
  }

  /** Stores the board's address, and calls it there. */
  async reach(member: Member): Promise<Reach> {
    const { fleet, usb } = this.#services;
    const link = member.linkFor('setup');
    const { address } = await link.call('endpoint', {});
    const verdict = (cause: Reach['cause']): Reach => ({
      address,
      cause,
      message: cause && ADVICE.obstacle[cause],
    });
    if (!address) return verdict('no-wifi');
    if (link.port) {
      // A link over USB learns the address as it opens.
      if (link.address !== address && !member.update) {
        link.close();
        await usb.adopt(link.port);
      }
      const called = await connectPaired(member.record, this.#secrets, address, fleet.stopping);
      if (!('events' in called))
        return verdict(isOnLocalNetwork(address) ? 'client-isolation' : 'other-network');
      called.close();
    }
    for (let waited = 0; !member.announced && waited < ANNOUNCEMENT_WAIT_MS; waited += JOIN_POLL_MS) {
      await sleep(JOIN_POLL_MS);
    }
    return verdict(member.announced ? null : 'no-multicast');
  }

  async #outcome(member: Member): Promise<JoinFailure | null> {
    let deadline = performance.now() + JOIN_WAIT_MS;
    let failure: JoinFailure = 'no-answer';
    while (performance.now() < deadline) {
      const { state, givenUp } = await member.linkFor('setup').call('wifi.status', {});
      if (givenUp) return givenUp.failure;
      if (state === 'connected' || state === 'unset') return null;
      if (state !== 'joining') {
        failure = state;
        deadline = Math.min(deadline, performance.now() + SECOND_TRY_MS);
      }
      await sleep(JOIN_POLL_MS);
    }
    return failure;
  }

  async #explain(member: Member, ssid: string, failure: JoinFailure): Promise<FleetError> {
    const networks = await this.scan(member).catch(() => []);
    const isEnterprise = networks.some(
      (one) => one.ssid.trim() === ssid.trim() && one.security === 'enterprise',
    );
    const message = isEnterprise
      ? `"${ssid}" ${ENTERPRISE}`
      : `The board could not join "${ssid}". ${ADVICE.remedy[failure]}`;
    return new FleetError('invalid', message);
  }
}

function isOnLocalNetwork(address: string): boolean {
  const local = new BlockList();
  for (const { family, cidr } of Object.values(networkInterfaces()).flatMap((list) => list ?? [])) {
    const [network, prefix] = cidr?.split('/') ?? [];
    if (family === 'IPv4' && network) local.addSubnet(network, Number(prefix));
  }
  return local.check(address.replace(/:\d+$/, ''));
}
