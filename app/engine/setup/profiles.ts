import type { SettingValues } from '../../../firmware/protocol/settings.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { Params } from '../../api/methods.ts';
import type { BoardChange, Profile } from '../../api/setup-records.ts';
import type { Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import { foldName } from '../fleet/names.ts';
import type { Editor } from '../memory/editor.ts';
import { withLineFeeds } from '../memory/plain-files.ts';
import type { FileChange } from '../memory/queries.ts';
import { skillPath } from '../memory/skills.ts';
import type { Changes } from './changes.ts';
import type { Notes } from './notes.ts';
import type { SealedMap } from './sealed-map.ts';
import { cleanValues, entriesOf, masked, overlay } from './values.ts';

const PERSONALITY_PATH = 'config/SOUL.md';
const MAX_NAME_LENGTH = 64;

export interface StoredProfile extends Omit<Profile, 'settings' | 'boardIds'> {
  settings: SettingValues;
}

/** Settings, a personality and skills that several boards share. */
export class Profiles {
  readonly #services: Services;
  readonly #profiles: SealedMap<StoredProfile>;
  readonly #notes: Notes;
  readonly #changes: Changes;
  readonly #editor: Editor;

  constructor(
    services: Services,
    profiles: SealedMap<StoredProfile>,
    notes: Notes,
    changes: Changes,
    editor: Editor,
  ) {
    this.#services = services;
    this.#profiles = profiles;
    this.#notes = notes;
    this.#changes = changes;
    this.#editor = editor;
  }

  async get(name: string): Promise<StoredProfile> {
    const all = await this.#profiles.all();
    const profile = all.get(keyOf(name));
    if (profile) return profile;
    const names = [...all.values()].map((one) => one.name).join(', ');
    throw new FleetError(
      'not-found',
      `There is no profile "${name}".${names ? ` There are: ${names}.` : ' Make it first.'}`,
    );
  }

  async list(): Promise<Profile[]> {
    const all = [...(await this.#profiles.all()).values()].sort((a, b) => a.name.localeCompare(b.name));
    return Promise.all(all.map((profile) => this.#describe(profile)));
  }

  async save({ name: typed, settings, personality, skills }: Params<'profiles.save'>): Promise<Profile> {
    const name = typed.trim().normalize();
    if (name === '' || name.length > MAX_NAME_LENGTH || /\p{Cc}/u.test(name)) {
      throw new FleetError('invalid', `A profile's name is one line of 1 to ${MAX_NAME_LENGTH} characters.`);
    }
    const given = cleanValues(
      Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, value ?? ''])),
    );
    if (given['wifi.ssid'] === '' && settings['wifi.ssid'] !== null)
      throw new FleetError('invalid', 'An empty wifi.ssid would put boards out of reach.');
    const paths = skills && [...new Set(skills.map(skillPath))];
    await this.#filesOf({ personality: null, skills: paths ?? [] });
    await this.#profiles.update(keyOf(name), (old) => ({
      name: old?.name ?? name,
      settings: Object.fromEntries(
        entriesOf(overlay(old?.settings ?? {}, given)).filter(([key]) => settings[key] !== null),
      ),
      personality:
        personality === undefined ? (old?.personality ?? null) : personality && withLineFeeds(personality),
      skills: paths ?? old?.skills ?? [],
    }));
    this.#services.clients.tell('setup.changed', null);
    return this.#describe(await this.get(name));
  }

  async remove(name: string): Promise<void> {
    const members = await this.#membersOf(await this.get(name));
    await this.#profiles.update(keyOf(name), () => undefined);
    await this.detach(members);
  }

  async detach(members: Member[]): Promise<void> {
    await Promise.all(
      members.map(({ id }) => this.#notes.update(id, (note) => note && { ...note, profile: undefined })),
    );
    this.#services.clients.tell('setup.changed', null);
  }

  async apply(name: string, members: Member[], dryRun = false): Promise<BoardChange[]> {
    const profile = await this.get(name);
    const notes = await this.#notes.all();
    const overridesOf = ({ id }: Member): SettingValues => notes.get(id)?.overrides ?? {};
    await this.#filesOf(profile);
    await this.#changes.check(
      members.map((member) => ({ member, values: overlay(profile.settings, overridesOf(member)) })),
    );
    return Promise.all(members.map((member) => this.give(member, profile, overridesOf(member), dryRun)));
  }

  async drift(name: string): Promise<BoardChange[]> {
    const profile = await this.get(name);
    const notes = await this.#notes.all();
    const members = await this.#membersOf(profile);
    const changes = members.map((member) =>
      this.give(member, profile, notes.get(member.id)?.overrides ?? {}, true),
    );
    return (await Promise.all(changes)).filter(({ state }) => state !== 'unchanged');
  }

  /** Brings one board to a profile and its own values, which have been checked. */
  async give(
    member: Member,
    profile: StoredProfile | null,
    overrides: SettingValues,
    dryRun = false,
  ): Promise<BoardChange> {
    const wanted = { member, values: overlay(profile?.settings ?? {}, overrides) };
    let files: Pick<BoardChange, 'files' | 'state' | 'error'>;
    try {
      // Files go first, as new Wi-Fi settings end the link.
      files = await this.#sendFiles(member, profile ? await this.#filesOf(profile) : [], dryRun);
      if (!dryRun) {
        await this.#notes.update(member.id, (note) => ({
          ...note,
          overrides,
          profile: profile ? keyOf(profile.name) : undefined,
        }));
        this.#services.clients.tell('setup.changed', null);
      }
    } catch (error) {
      return { boardId: member.id, settings: [], files: [], state: 'failed', error: toErrorData(error) };
    }
    const change = await this.#changes.apply(wanted, dryRun);
    const states = ['failed', 'queued', 'applied', 'planned'] as const;
    const state = states.find((one) => one === change.state || one === files.state) ?? 'unchanged';
    return { ...change, files: files.files, state, error: change.error ?? files.error };
  }

  async #sendFiles(
    member: Member,
    files: FileChange[],
    dryRun: boolean,
  ): Promise<Pick<BoardChange, 'files' | 'state' | 'error'>> {
    if (files.length === 0) return { files: [], state: 'unchanged', error: null };
    if (!dryRun) await this.#editor.open(member.id);
    const { changes, outcomes } = await this.#editor.apply(member, files, { author: 'app', dryRun });
    const paths = changes.map(({ path }) => path);
    const stuck = outcomes.find(({ problem }) => problem);
    if (stuck) throw new FleetError('conflict', `${stuck.path}: ${stuck.problem ?? ''}`);
    const sent = outcomes.some(({ state }) => state === 'queued') ? 'queued' : 'applied';
    return { files: paths, state: paths.length === 0 ? 'unchanged' : dryRun ? 'planned' : sent, error: null };
  }

  async #filesOf({ personality, skills }: Pick<Profile, 'personality' | 'skills'>): Promise<FileChange[]> {
    const files: FileChange[] =
      personality === null ? [] : [{ path: PERSONALITY_PATH, data: Buffer.from(personality) }];
    for (const path of skills) {
      const data = await this.#services.store.library.read(path);
      if (!data) throw new FleetError('not-found', `The skill library has no ${path}. Add it there first.`);
      files.push({ path, data });
    }
    return files;
  }

  async #membersOf({ name }: StoredProfile): Promise<Member[]> {
    const notes = await this.#notes.all();
    return this.#services.fleet
      .all()
      .filter(({ id, adopted }) => adopted && notes.get(id)?.profile === keyOf(name));
  }

  async #describe(profile: StoredProfile): Promise<Profile> {
    const boardIds = (await this.#membersOf(profile)).map(({ id }) => id);
    return { ...profile, settings: masked(profile.settings), boardIds };
  }
}

function keyOf(name: string): string {
  return foldName(name.trim());
}
