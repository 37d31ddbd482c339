import { randomUUID } from 'node:crypto';
import { TRIAL_MS } from '../../../firmware/protocol/constants.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { UpdatePhase, UpdateRecord } from '../../api/records.ts';
import { inBackground } from '../background.ts';
import type { Link } from '../drivers/link.ts';
import type { Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import type { LoadedImage } from './library.ts';
import type { StoredUpdate } from './queries.ts';
import { transfer } from './transfer.ts';
import { concludeTrial, type Verdict } from './trial.ts';

/** An image that never reconnects is rolled back when its trial ends, and the board then reboots. */
const RETURN_WAIT_MS = TRIAL_MS + 60_000;

/** Takes one board through an update. A sent image stays open in the store until a later boot shows its fate. */
export class Updater {
  readonly #services: Services;
  readonly #open = new Map<string, StoredUpdate>();

  constructor(services: Services, open: StoredUpdate[]) {
    this.#services = services;
    for (const update of open) this.#open.set(update.boardId, update);
    services.fleet.on('link', (member, link) => {
      if (this.#open.has(member.id)) inBackground('Concluding an update', this.#conclude(member, link));
    });
  }

  async run(member: Member, image: LoadedImage): Promise<UpdateRecord> {
    const update: StoredUpdate = {
      id: randomUUID(),
      boardId: member.id,
      at: Date.now(),
      sha256: image.sha256,
      fromVersion: member.record.version,
      toVersion: image.version,
      sentBytes: 0,
      result: null,
      reason: null,
      openBootId: null,
    };
    this.#show(member, image.version, 'waiting');
    try {
      const verdict = await member
        .queue(() => this.#send(member, image, update))
        .catch((error: unknown): Verdict => ({ result: 'failed', reason: toErrorData(error).message }));
      await this.#services.store.updates.save(Object.assign(update, verdict));
      const { at, fromVersion, toVersion, sentBytes } = update;
      return { at, fromVersion, toVersion, sentBytes, ...verdict };
    } finally {
      member.update = null;
      this.#services.fleet.changed(member);
    }
  }

  async #send(member: Member, image: LoadedImage, update: StoredUpdate): Promise<Verdict> {
    const { store, fleet } = this.#services;
    const link = member.linkFor('update');
    const { status } = link;
    if (image.virtualOnly && !status.virtual) {
      throw new FleetError(
        'bad-image',
        'The image is for virtual boards, and has no code that a real one can run.',
      );
    }
    if (status.imageSha256 === image.sha256) {
      return status.onTrial ? concludeTrial(link, image.sha256) : { result: 'skipped', reason: null };
    }

    this.#show(member, image.version, 'comparing');
    await transfer(link, image, ({ doneBytes, totalBytes, sentBytes }) => {
      update.sentBytes = sentBytes;
      member.update = { version: image.version, phase: 'sending', doneBytes, totalBytes };
      fleet.changed(member);
    });

    this.#show(member, image.version, 'verifying');
    update.openBootId = status.bootId;
    await store.updates.save(update);
    this.#open.set(member.id, update);
    const acknowledged = await link.call('update.finish', {}).then(
      () => true,
      (error: unknown) => {
        if (['offline', 'timeout'].includes(toErrorData(error).code)) return false;
        this.#close(update);
        throw error;
      },
    );

    this.#show(member, image.version, 'rebooting');
    const sameBootIsBack = (): boolean => member.liveLink?.status.bootId === status.bootId && !acknowledged;
    await fleet.until(() => update.result !== null || sameBootIsBack(), fleet.stopping, RETURN_WAIT_MS);
    if (update.result !== null) return { result: update.result, reason: update.reason };
    throw new FleetError(
      'offline',
      sameBootIsBack()
        ? 'The link was lost as the board verified the image. Run the update again.'
        : 'The board has not come back. Unless the app reaches it on the new image, it returns to the old.',
    );
  }

  async #conclude(member: Member, link: Link): Promise<void> {
    const update = this.#open.get(member.id);
    if (!update || update.openBootId === link.status.bootId) return;
    if (member.update) this.#show(member, update.toVersion, 'confirming');
    Object.assign(update, await concludeTrial(link, update.sha256));
    this.#close(update);
    this.#services.fleet.changed(member);
    await this.#services.store.updates.save(update);
  }

  #close(update: StoredUpdate): void {
    update.openBootId = null;
    this.#open.delete(update.boardId);
  }

  #show(member: Member, version: string, phase: UpdatePhase): void {
    member.update = { doneBytes: 0, totalBytes: 0, ...member.update, version, phase };
    this.#services.fleet.changed(member);
  }
}
