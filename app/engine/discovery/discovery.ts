import { networkInterfaces } from 'node:os';
import { FleetError } from '../../api/errors.ts';
import type { DiscoverySettings } from '../../api/records.ts';
import type { Feature, Services } from '../feature.ts';
import { listInterfaces, type LocalInterface } from './interfaces.ts';
import { listenOn } from './mdns-listener.ts';
import { Newcomers } from './newcomers.ts';
import type { Sighting } from './service-records.ts';

export const CHOICES_PREFERENCE = 'discovery.interfaces';
/** Laptops change networks. */
const RESCAN_MS = 3000;

/** Runs mDNS on the chosen interfaces, or on the addresses in `confinedTo` and no others. */
export async function startDiscovery(
  { store, fleet, clients }: Services,
  confinedTo: string[] | undefined,
): Promise<Feature<'discovery.get' | 'discovery.set'>> {
  const saved = (await store.preferences.get(CHOICES_PREFERENCE)) ?? '[]';
  const choices = new Map(JSON.parse(saved) as [string, boolean][]);
  const running = new Map<string, { stop: () => void; problem: string | null }>();
  let present: LocalInterface[] = [];

  const isEnabled = ({ name, address, isLocalNetwork }: LocalInterface): boolean =>
    confinedTo?.includes(address) ?? choices.get(name) ?? isLocalNetwork;

  const settings = (): DiscoverySettings => ({
    confined: confinedTo !== undefined,
    interfaces: present.map((local) => ({
      name: local.name,
      address: local.address,
      enabled: isEnabled(local),
      problem: running.get(local.address)?.problem ?? null,
    })),
  });

  const announce = (sighting: Sighting): void => {
    fleet.sighted(sighting);
    const member = fleet.find(sighting.id);
    if (member) member.announced = true;
  };
  const newcomers = new Newcomers(async (sighting) => {
    if (fleet.isFull) return false;
    announce(sighting);
    const presence = fleet.find(sighting.id)?.presence;
    await presence?.firstLook;
    return presence !== undefined && presence.status !== 'offline';
  });

  const listen = (local: LocalInterface): void => {
    const stop = listenOn(local, {
      onSighting: (sighting, sender) =>
        fleet.find(sighting.id) ? announce(sighting) : newcomers.add(sighting, sender),
      onProblem: (problem) => {
        running.set(local.address, { stop, problem });
        clients.tell('discovery.changed', null);
      },
    });
    running.set(local.address, { stop, problem: null });
  };

  const rescan = (): void => {
    const before = JSON.stringify(settings());
    present = listInterfaces(networkInterfaces());
    const wanted = present.filter(isEnabled);
    for (const [address, { stop, problem }] of running) {
      if (problem === null && wanted.some((local) => local.address === address)) continue;
      stop();
      running.delete(address);
    }
    wanted.filter(({ address }) => !running.has(address)).forEach(listen);
    if (JSON.stringify(settings()) !== before) clients.tell('discovery.changed', null);
  };

  rescan();
  const timer = setInterval(rescan, RESCAN_MS);

  return {
    handlers: {
      'discovery.get': settings,
      'discovery.set': async ({ name, enabled }) => {
        if (confinedTo)
          throw new FleetError('invalid', 'The interfaces were fixed when the app was started.');
        if (!present.some((local) => local.name === name)) {
          const names = [...new Set(present.map((local) => local.name))].join(', ');
          throw new FleetError('not-found', `This computer has no interface "${name}". It has: ${names}.`);
        }
        choices.set(name, enabled);
        await store.preferences.set(CHOICES_PREFERENCE, JSON.stringify([...choices]));
        rescan();
        clients.tell('discovery.changed', null);
        return settings();
      },
    },
    stop: () => {
      clearInterval(timer);
      running.forEach(({ stop }) => stop());
    },
  };
}
