import { hostname } from 'node:os';
import { GATEWAY_PORT } from '../../../firmware/protocol/constants.ts';
import { ADVICE } from '../../api/advice.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { Board } from '../../api/records.ts';
import { parseAddress, splitAddress } from '../discovery/address.ts';
import type { Connection } from '../drivers/link.ts';
import { dial, type Greeting } from '../drivers/managed/dial.ts';
import { openManagedLink } from '../drivers/managed/managed-link.ts';
import { StockGatewayLink } from '../drivers/stock/gateway-link.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import { amend } from './amend.ts';
import type { Fleet } from './fleet.ts';
import { isVirtualId } from './ids.ts';
import type { Member } from './member.ts';

const PROBE_WAIT_MS = 10_000;
const MAX_PAIRING_NAME = 32;

/** Without a port, each firmware's usual one is tried. */
export async function addAddress(fleet: Fleet, typed: string): Promise<Board> {
  const [address, gateway] = [parseAddress(typed), parseAddress(typed, GATEWAY_PORT)];
  const isGateway = ({ record }: Member): boolean => record.kind === 'stock' && record.address === gateway;
  const linked = fleet.all().find((member) => isGateway(member) && member.liveLink?.address);
  if (linked) return linked.describe();
  const findStock = async (): Promise<Member> => {
    (await StockGatewayLink.open('', gateway, fleet.stopping)).close();
    return fleet.sightedStock(gateway);
  };
  const member = await (splitAddress(address).port === GATEWAY_PORT
    ? findStock()
    : findManaged(fleet, address).catch((error: unknown) => {
        // Stock's gateway answers a TLS handshake with what is no TLS.
        if (!['offline', 'faulty'].includes(toErrorData(error).code)) throw error;
        return findStock().catch(() => Promise.reject(error as Error));
      }));
  return untilProbed(fleet, member);
}

export async function findManaged(fleet: Fleet, address: string): Promise<Member> {
  const { connection, hello } = await dial(address, fleet.stopping);
  connection.close();
  // Before pairing a board tells only its id and version, but no real one has a locally administered MAC.
  fleet.sighted({ id: hello.id, address, version: hello.version, virtual: isVirtualId(hello.id) });
  return fleet.get(hello.id);
}

export async function untilProbed(fleet: Fleet, member: Member): Promise<Board> {
  await fleet.until(() => member.presence?.status !== 'offline', fleet.stopping, PROBE_WAIT_MS);
  return member.describe();
}

/** The caller has unlocked `secrets`. */
export async function pair(
  boardId: string,
  secrets: SecretStore,
  connection: Connection,
): Promise<{ credential: string; sealedCredential: Uint8Array }> {
  const { credential } = await connection.call('pair', { name: hostname().slice(0, MAX_PAIRING_NAME) });
  return { credential, sealedCredential: await secrets.seal(boardId, credential) };
}

export async function adopt(
  fleet: Fleet,
  secrets: SecretStore,
  member: Member,
  trustNewCertificate: boolean,
): Promise<void> {
  if (member.adopted && member.presence?.status !== 'unpaired') return void member.requireLink();
  // A board gives its credential once, so there must be somewhere to keep it before asking.
  await secrets.unlock();
  const leave = await fleet.dialQueue.enter(true);
  const greeting = await greet(member, fleet.stopping).finally(leave);
  const { record } = member;
  try {
    if (record.certificate && record.certificate !== greeting.certificate && !trustNewCertificate) {
      throw new FleetError(
        'certificate-changed',
        `${record.name} was refused. ${ADVICE.board['certificate-changed']}`,
      );
    }
    const { credential, sealedCredential } = await pair(record.id, secrets, greeting.connection);
    await amend(fleet, [member], () => {
      Object.assign(record, {
        sealedCredential,
        certificate: greeting.certificate,
        address: greeting.address,
      });
      member.adopted = true;
    });
    // Only now, as this is what makes the pairing final on the board.
    const link = await openManagedLink(greeting, credential).catch(() => undefined);
    const keeper = fleet.keepLinked(member);
    if (link) keeper.use(link);
    else keeper.start();
  } catch (error) {
    greeting.connection.close();
    throw error;
  }
}

/** Finds the board itself at one of its addresses, which may have passed to another board. */
async function greet(member: Member, signal: AbortSignal): Promise<Greeting> {
  const addresses = member.presence?.addresses ?? [];
  let cause = '';
  // Twice, as a crowded network loses a handshake now and then, and the pairing window is short.
  for (const address of [...addresses, ...addresses]) {
    try {
      const greeting = await dial(address, signal);
      if (greeting.hello.id === member.id) return greeting;
      greeting.connection.close();
      cause = ` Another board is at ${address}.`;
    } catch (error) {
      cause = ` ${toErrorData(error).message}`;
    }
  }
  throw new FleetError('offline', `${member.record.name} does not answer.${cause}`);
}
