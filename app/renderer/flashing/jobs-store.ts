import { defineStore } from 'pinia';
import { computed, reactive } from 'vue';
import { type ErrorData, FleetError, toErrorData } from '../../api/errors.ts';
import type {
  BackupReport,
  BuildSecret,
  FlashProgress,
  FlashReport,
  FlashSource,
  MigrationReport,
  RestoreReport,
} from '../../api/flashing.ts';
import { call, useEvent } from '../connection/engine.ts';

export type Report = FlashReport | BackupReport | RestoreReport | MigrationReport;

export type PortJob =
  | { state: 'running'; progress: Pick<FlashProgress, 'phase' | 'done' | 'total'> }
  | { state: 'asking'; secrets: BuildSecret[]; answer: (settings: Record<string, string>) => void }
  | { state: 'done'; report: Report }
  | { state: 'failed'; error: ErrorData };

/** Each port's latest job. It outlasts the dialog, which can be closed meanwhile. */
export const useFlashJobs = defineStore('flash-jobs', () => {
  const jobs = reactive(new Map<string, PortJob>());
  const busy = computed(() => [...jobs.values()].some(({ state }) => state === 'running'));

  useEvent('flash.progress', (progress) => {
    if (jobs.get(progress.port)?.state === 'running') jobs.set(progress.port, { state: 'running', progress });
  });

  async function follow(port: string, work: () => Promise<Report | PortJob>): Promise<void> {
    jobs.set(port, { state: 'running', progress: { phase: 'connecting', done: 0, total: 0 } });
    try {
      const outcome = await work();
      jobs.set(port, 'state' in outcome ? outcome : { state: 'done', report: outcome });
    } catch (error) {
      jobs.set(port, { state: 'failed', error: toErrorData(error) });
    }
  }

  function start(ports: string[], work: (port: string) => Promise<Report | PortJob>): void {
    jobs.clear();
    for (const port of ports) void follow(port, () => work(port));
  }

  function flash(ports: string[], source: FlashSource, erase: boolean): void {
    // One call, so that a large image is sent once.
    const outcomes = call('flash.write', { ports, source, erase });
    start(ports, async (port) => {
      const outcome = (await outcomes).find((other) => other.port === port);
      if (!outcome) throw new FleetError('internal', port);
      return outcome.result === 'failed' ? { state: 'failed', error: outcome.error } : outcome;
    });
  }

  function migrate(ports: string[], source: FlashSource): void {
    start(ports, async (port) => {
      const move = (settings: Record<string, string>): Promise<Report> =>
        call('flash.migrate', { port, source, settings });
      const secrets = await call('flash.buildSecrets', { port });
      if (secrets.length === 0) return move({});
      return { state: 'asking', secrets, answer: (settings) => void follow(port, () => move(settings)) };
    });
  }

  return { jobs, busy, start, flash, migrate };
});
