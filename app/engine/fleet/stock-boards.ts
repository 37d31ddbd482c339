import type { Link } from '../drivers/link.ts';
import { StockConsoleLink } from '../drivers/stock/console-link.ts';
import { StockGatewayLink } from '../drivers/stock/gateway-link.ts';
import { StockLink } from '../drivers/stock/stock-link.ts';
import type { Fleet } from './fleet.ts';
import type { Member } from './member.ts';
import { isProvisional } from './ids.ts';

const RELINK_WAIT_MS = 10_000;

/** Stock has no pairing, so adopting it by address is finding that its gateway answers. */
export async function adoptStock(fleet: Fleet, member: Member): Promise<Member> {
  if (member.adopted) {
    member.requireLink();
    return member;
  }
  const link = await StockGatewayLink.open(member.id, member.presence?.addresses[0] ?? '', fleet.stopping);
  member.record.address = link.address;
  member.adopted = true;
  await fleet.save([member]);
  fleet.keepLinked(member).use(link);
  return joinTwin(fleet, member);
}

/** One stock board can be in the fleet twice, by its port and by its address. Gives the member that remains. */
export async function joinTwin(fleet: Fleet, member: Member): Promise<Member> {
  for (const other of fleet.all()) {
    const [wired, remote] = member.record.port ? [member, other] : [other, member];
    const address = remote.record.address ?? remote.presence?.addresses[0];
    if (!address || remote.record.port || !isProvisional(remote.id)) continue;
    if (!(await consoleOf(wired.liveLink)?.hasGatewayAt(address, fleet.stopping))) continue;

    const keepsRemote = remote === other && remote.adopted && isProvisional(wired.id);
    const [from, into] = keepsRemote ? [wired, remote] : [remote, wired];
    const { port } = wired.record;
    await fleet.merge(from, into);
    Object.assign(into.record, { address, port });
    fleet.keepLinked(into).start();
    const hasBoth = (): boolean => Boolean(into.liveLink?.address && into.liveLink.port);
    await fleet.until(hasBoth, fleet.stopping, RELINK_WAIT_MS);
    return into;
  }
  return member;
}

function consoleOf(link: Link | undefined): StockConsoleLink | undefined {
  return link instanceof StockLink ? link.parts.find((part) => part instanceof StockConsoleLink) : undefined;
}
