import type { TelemetryResults } from '../../api/telemetry.ts';
import { startAlerts } from '../alerts/alerts.ts';
import { inBackground } from '../background.ts';
import { Batch } from '../batch.ts';
import { startCrashes } from '../crashes/crashes.ts';
import type { Link } from '../drivers/link.ts';
import type { Feature, Services } from '../feature.ts';
import { exportHeap } from './heap-export.ts';
import type { HeapDelivery } from './heap-queries.ts';
import { Intake } from './intake.ts';
import type { LogDelivery } from './log-queries.ts';
import { startRetention } from './retention.ts';

const LOG_WRITE_MS = 100;
/** Each write touches a page per board. A board holds ten minutes of samples, so a crash loses none. */
const SAMPLE_WRITE_MS = 60_000;
const CATCH_UP_MS = 3000;
const NO_HEAP_DETAIL = { internalLowest: null, internalLargest: null, psramLowest: null, psramLargest: null };

/** Stores every board's logs and heap samples, and passes them on to those watching. */
export async function startTelemetry(services: Services): Promise<Feature<keyof TelemetryResults>> {
  const { store, storage, time, fleet, clients } = services;
  const intakes = new Map<string, Intake>();
  const intakeOf = (boardId: string): Intake => {
    const intake = intakes.get(boardId) ?? new Intake(boardId, (why) => fleet.blame(fleet.get(boardId), why));
    intakes.set(boardId, intake);
    return intake;
  };
  const goBackToStored = async (): Promise<void> => {
    const cursors = await store.cursors.all();
    for (const intake of intakes.values()) intake.forget();
    for (const cursor of cursors) intakeOf(cursor.boardId).restore(cursor);
  };
  await goBackToStored();

  const samples = new Batch<HeapDelivery>('Storing heap samples', SAMPLE_WRITE_MS, (all) =>
    store.heap.add(all),
  );
  let indexing: Promise<void> | undefined;
  async function indexLogs(): Promise<void> {
    while (await store.logs.index());
  }
  const indexSoon = (): void => {
    if (indexing) return;
    indexing = indexLogs().finally(() => (indexing = undefined));
    inBackground('Indexing logs', indexing);
  };
  indexSoon();
  const logs = new Batch<LogDelivery>('Storing logs', LOG_WRITE_MS, async (deliveries) => {
    const firstIds = await store.logs.add(deliveries);
    deliveries.forEach(({ cursor: { boardId }, lines }, index) => {
      const entries = lines.map((line, offset) => ({
        ...line,
        boardId,
        id: (firstIds[index] ?? 0) + offset,
      }));
      clients.tell('logs.added', { boardId, entries });
    });
    clients.tell('logs.grown', null);
    indexSoon();
  });

  fleet.on('erasing', () => inBackground('Storing telemetry', Promise.all([samples.flush(), logs.flush()])));

  let isStoring = true;
  /** A board that keeps its lines gives them again on a new link. The numbers of the rest show the gap. */
  async function catchUp(): Promise<void> {
    await goBackToStored();
    isStoring = !storage.fault;
    for (const { presence } of fleet.all()) {
      if (presence?.link?.capabilities.includes('heap-detail')) presence.link.close();
    }
  }
  storage.on('change', (fault) => {
    isStoring = false;
    // What is waiting must be refused now, or it would move the cursors past what is lost.
    inBackground('Storing telemetry', fault ? Promise.all([logs.flush(), samples.flush()]) : catchUp());
  });

  const backlogs = new Map<string, Promise<unknown>>();
  const afterBacklogs = (boardIds: string[] = []): Promise<unknown> =>
    Promise.all(boardIds.flatMap((id) => backlogs.get(id) ?? []));

  const sampleFaster = (link: Link, on: boolean): void =>
    inBackground('Setting the sample rate', link.call('heap.live', { on }));

  // The store runs calls in order, so these rows are in before they are given their new id.
  fleet.on('merging', () => inBackground('Storing telemetry', Promise.all([logs.flush(), samples.flush()])));

  fleet.on('link', ({ id: boardId }, link) => {
    if (!link.capabilities.includes('logs')) return;
    const { bootId } = link.status;
    const intake = intakeOf(boardId);
    const backlog = Promise.withResolvers<null>();
    backlogs.set(boardId, backlog.promise);
    // A board that floods its log never catches up.
    setTimeout(backlog.resolve, CATCH_UP_MS, null).unref();
    link.events.on('close', () => backlog.resolve(null));
    link.events.on('telemetry', (message) => {
      if (time.check()) return;
      const lines = intake.takeLogs(bootId, message, Date.now());
      const heap = intake.takeSamples(bootId, message, Date.now());
      if (lines && isStoring) logs.add(lines);
      if (heap) {
        if (isStoring) samples.add(heap);
        const points = heap.samples.map((sample) => ({
          ...sample,
          internalPeak: sample.internalFree,
          psramPeak: sample.psramFree,
        }));
        clients.tell('heap.sampled', { boardId, points, marks: heap.marks });
      }
      if (!message.more) backlog.resolve(null);
    });
    const from = { afterLog: intake.position('logs', bootId), afterSample: intake.position('heap', bootId) };
    inBackground('Subscribing', link.call('subscribe', { ...from, now: Date.now() }));
    if (clients.wantLiveHeap(boardId)) sampleFaster(link, true);
  });

  clients.on('live-heap', (boardId, on) => {
    const link = fleet.find(boardId)?.presence?.link;
    if (link?.capabilities.includes('heap')) sampleFaster(link, on);
  });

  const retention = await startRetention(services);
  const alerts = await startAlerts(services);
  const crashes = startCrashes(services, () => logs.flush());

  return {
    handlers: {
      ...retention.handlers,
      ...alerts.handlers,
      ...crashes.handlers,
      'heap.read': async ({ boardId }) => {
        const link = fleet.get(boardId).linkFor('heap');
        const figures = await link.call('heap', {});
        const unknown = link.capabilities.includes('heap-detail') ? {} : NO_HEAP_DETAIL;
        return { ...figures, ...unknown, totalFree: figures.internalFree + figures.psramFree };
      },
      'heap.history': async (query) => {
        await afterBacklogs([query.boardId]);
        await samples.flush(({ cursor }) => cursor.boardId === query.boardId);
        return store.heap.history(query);
      },
      'heap.compare': async ({ boardIds, from, to, sinceUpdate }) => {
        await afterBacklogs(boardIds);
        await samples.flush(({ cursor }) => boardIds.includes(cursor.boardId));
        return store.heapLows.medians(boardIds, [from, to], sinceUpdate);
      },
      'heap.export': async (query) => {
        await afterBacklogs(query.boardIds);
        await samples.flush();
        return exportHeap(services, query);
      },
      'logs.query': async (query) => {
        await afterBacklogs(query.boardIds);
        await logs.flush();
        // Erasing a board leaves the index to be made again.
        indexSoon();
        return store.logs.find(query);
      },
    },
    stop: async () => {
      for (const part of [retention, alerts, crashes]) await part.stop?.();
      await Promise.all([logs.flush(), samples.flush()]);
    },
  };
}
