import { FleetError } from '../../api/errors.ts';
import { isLoopback } from '../drivers/stock/part.ts';
import type { Services } from '../feature.ts';
import type { WriteFlash } from '../flashing/flashing.ts';
import type { Member } from '../fleet/member.ts';

/** A console that is up answers at once. One that is still booting is found out by the loader. */
const PEEK_MS = 2000;

export interface PortContent {
  port: string;
  /** `silent`: no firmware that the app knows answers. Only the loader can tell a blank board from a foreign one. */
  kind: 'managed' | 'stock' | 'silent';
  boardId: string | null;
  /** If it is part of the fleet. */
  name: string | null;
}

export async function identify({ usb, fleet, ports }: Services, port: string): Promise<PortContent> {
  const peek = await usb.peek(port, PEEK_MS);
  // Stock tells no id, and is known by its port.
  const known = peek.kind === 'stock' ? usb.memberOn(await ports.find(port))?.id : undefined;
  const boardId = peek.kind === 'silent' ? null : (peek.id ?? known ?? null);
  const member = boardId === null ? undefined : fleet.find(boardId);
  return { port, kind: peek.kind, boardId, name: member?.adopted ? member.record.name : null };
}

/** The newest whole build in the library that can run on a port's board. */
export async function newestBuild({ store }: Services, port: string): Promise<string> {
  const [build] = (await store.updates.images())
    .filter(({ hasBootloader, virtualOnly }) => hasBootloader && (!virtualOnly || isLoopback(port)))
    .sort((a, b) => Number(b.virtualOnly) - Number(a.virtualOnly) || b.addedAt - a.addedAt);
  if (build) return build.sha256;
  const making = isLoopback(port)
    ? 'mimifleet sim image VERSION --release --out FOLDER'
    : 'npm run firmware:build';
  throw new FleetError(
    'not-found',
    `The firmware library has no build for a blank board. Make one with \`${making}\`, and add its folder to the library.`,
  );
}

/** Gives the port's board with managed firmware, paired and online. Without `overwrite`, other firmware gives `not-blank`. */
export async function prepare(
  services: Services,
  flash: WriteFlash,
  { port, kind }: PortContent,
  { sha256, overwrite }: { sha256?: string; overwrite: boolean },
): Promise<Member> {
  if (kind !== 'managed') {
    const source = { sha256: sha256 ?? (await newestBuild(services, port)) };
    const [report] = await flash({ ports: [port], source }, !overwrite);
    if (report?.result === 'failed') throw new FleetError(report.error.code, report.error.message);
  }
  const member = await services.usb.adopt(port);
  member.linkFor('setup');
  return member;
}
