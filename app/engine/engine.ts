import manifest from '../../package.json' with { type: 'json' };
import type { TextChannel } from '../api/channel.ts';
import type { Method } from '../api/methods.ts';
import { appDataHandlers, type AppDataOptions } from './app-data/app-data.ts';
import { finishSwaps } from './app-data/swap.ts';
import { clearTransfers } from './app-data/transfers.ts';
import { startChat } from './chat/chat.ts';
import { startInbox } from './chat/inbox.ts';
import { Clients } from './calls/clients.ts';
import { startDiscovery } from './discovery/discovery.ts';
import { startScan } from './discovery/scan.ts';
import { startUsb } from './discovery/usb.ts';
import { dispatch } from './calls/dispatch.ts';
import { COMPUTER_PORTS } from './drivers/serial/port-system.ts';
import type { PortSystem } from './drivers/serial/port.ts';
import { Ports } from './drivers/serial/ports.ts';
import type { Handlers, Services } from './feature.ts';
import { startFlashing } from './flashing/flashing.ts';
import { startFleetFeature } from './fleet/fleet-feature.ts';
import { Fleet } from './fleet/fleet.ts';
import { UsbBoards } from './fleet/usb-boards.ts';
import { startVitals } from './fleet/vitals.ts';
import { startGpio } from './gpio/gpio.ts';
import { startImages } from './images/images.ts';
import { startMemory } from './memory/memory.ts';
import { OpenCalls } from './calls/open-calls.ts';
import { mayUseKeychain } from './secrets/data-key.ts';
import { SecretStore } from './secrets/secret-store.ts';
import { startSetup } from './setup/setup.ts';
import { SHIPPED_FIRMWARE_FOLDER } from './own-files.ts';
import { startLossNotice } from './store/loss-notice.ts';
import { openStore } from './store/store.ts';
import { startTelemetry } from './telemetry/telemetry.ts';
import { TimeWatch } from './time-watch.ts';
import { addShippedFirmware } from './updates/shipped-firmware.ts';
import { startUpdates } from './updates/updates.ts';

export interface EngineOptions {
  /** It must exist, and be held by no other engine. */
  dataFolder: string;
  /** Confines mDNS to the interfaces with these addresses. */
  interfaces?: string[];
  demo?: boolean;
  /** Stands in for the computer's serial ports. */
  portSystem?: PortSystem;
  /** Ends the engine's process, for a restore or a repair. */
  end?: AppDataOptions['end'];
  /** Stands in for the build folder that came with the app. */
  shippedFirmware?: URL;
}

export interface Engine {
  accept(channel: TextChannel): void;
  /** Resolves once no call or rollout is working, so that stopping leaves no board half changed or on trial. */
  whenIdle(): Promise<void>;
  stop(): Promise<void>;
}

type EngineMethod = Exclude<Method, `demo.${string}`>;

export async function startEngine({
  dataFolder,
  interfaces,
  demo = false,
  portSystem = COMPUTER_PORTS,
  shippedFirmware = SHIPPED_FIRMWARE_FOLDER,
  end,
}: EngineOptions): Promise<Engine> {
  await clearTransfers(dataFolder);
  await finishSwaps(dataFolder);
  const { store, storage, close: closeStore } = await openStore(dataFolder);
  // A start that fails halfway must let go of the database, which is about to be repaired or replaced.
  await using ifStartFails = new AsyncDisposableStack();
  const undo = (stop: () => unknown): void =>
    ifStartFails.defer(() => Promise.allSettled([stop()]).then(() => undefined));
  undo(closeStore);
  const secrets = new SecretStore(store, dataFolder, !demo && mayUseKeychain());
  const clients = new Clients();
  // The demo's data is thrown away, so it offers no real board.
  const ports = new Ports(demo ? { ...portSystem, list: () => Promise.resolve([]) } : portSystem);
  const fleet = new Fleet(store, { secrets, ports }, clients);
  const usb = new UsbBoards(fleet, ports, secrets);
  const time = new TimeWatch();
  undo(() => time.stop());
  const services: Services = { dataFolder, store, storage, time, fleet, clients, ports, usb };
  storage.on('change', (fault) => {
    clients.tell('storage.changed', fault);
    if (!fault) fleet.all().forEach((member) => fleet.changed(member));
  });
  // A link from before proves nothing, and what waits on it would be given the wrong time.
  time.on('leap', () => fleet.all().forEach((member) => member.presence?.link?.close()));

  // Telemetry is first, so that its `subscribe` is a new link's first call and no notification is missed.
  const telemetry = await startTelemetry(services);
  undo(() => telemetry.stop?.());
  const memory = startMemory(services);
  const flashing = startFlashing(services, secrets);
  const setup = startSetup(services, secrets, memory, flashing.write);
  const linkHandlers = {
    ...telemetry.handlers,
    ...memory.handlers,
    ...(await startChat(services)).handlers,
    ...startInbox(services).handlers,
    ...startVitals(services).handlers,
    ...startGpio(services).handlers,
    ...setup.handlers,
  };
  const lossNotice = await startLossNotice(store);
  undo(() => fleet.stop());
  await fleet.start();
  if (!demo) await addShippedFirmware(services, shippedFirmware);
  const updates = await startUpdates(services);
  const discovery = await startDiscovery(services, interfaces);
  const usbPorts = startUsb(services);
  ifStartFails.move();

  const handlers: Handlers<EngineMethod> = {
    ...linkHandlers,
    ...lossNotice.handlers,
    ...discovery.handlers,
    ...updates.handlers,
    ...usbPorts.handlers,
    ...flashing.handlers,
    ...startScan(services).handlers,
    ...startFleetFeature(services, secrets).handlers,
    ...startImages(services).handlers,
    ...appDataHandlers({
      dataFolder,
      demo,
      end,
      running: {
        state: async (client) => ({
          boards: await handlers['fleet.list']({}, client),
          discovery: await handlers['discovery.get']({}, client),
          usb: await handlers['usb.ports']({}, client),
        }),
        whenNotFlashing: () => flashing.whenIdle(),
        whenNotUpdating: () => updates.whenIdle(),
      },
    }),
    'app.info': async () => {
      const secretStore = (await secrets.place())?.kind ?? 'unused';
      return { version: manifest.version, dataFolder, secretStore, demo };
    },
    'storage.fault': () => storage.fault,
    'app.watch': ({ boardIds, liveHeap = false }, client) => {
      clients.watch(client, boardIds, liveHeap);
      return null;
    },
  };

  const calls = new OpenCalls();
  return {
    accept(channel) {
      clients.accept(channel, (method, params, client) => {
        time.check();
        return calls.track(dispatch(handlers, method, params, client));
      });
    },
    async whenIdle() {
      await calls.whenAnswered();
      await flashing.whenIdle();
      await updates.whenIdle();
    },
    async stop() {
      time.stop();
      await discovery.stop?.();
      await usbPorts.stop?.();
      await Promise.allSettled([fleet.stop(), updates.stop(), telemetry.stop?.()]);
      await closeStore();
    },
  };
}
