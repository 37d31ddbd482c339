import { pathProblem } from '../../../firmware/protocol/paths.ts';
import { FleetError } from '../../api/errors.ts';
import type { Copy } from '../../api/memory-records.ts';
import type { Handlers, Services } from '../feature.ts';
import { relativeToMount } from './editor.ts';
import { cleanText } from './plain-files.ts';

const FOLDER = 'skills/';
/** Far more than a model is shown of one file. */
const MAX_SKILL_BYTES = 256 * 1024;

type SkillMethod = 'files.compare' | `skills.${'list' | 'read' | 'save' | 'remove'}`;

export function skillHandlers({ store, fleet, clients }: Services): Handlers<SkillMethod> {
  const onEveryBoard = (copies: Copy[]): Copy[] => {
    const byBoard = new Map(copies.map(({ boardId, sha256, edit }) => [boardId, { boardId, sha256, edit }]));
    const members = fleet.all().filter((member) => member.adopted);
    return members.map(({ id }) => byBoard.get(id) ?? { boardId: id, sha256: null, edit: null });
  };
  const missing = (path: string): FleetError => new FleetError('not-found', `The library has no ${path}.`);

  return {
    'files.compare': async ({ path }) =>
      onEveryBoard(await store.history.copies(relativeToMount(path), relativeToMount(path))),
    'skills.list': async () => {
      const library = new Map((await store.library.list()).map(({ path, sha256 }) => [path, sha256]));
      const copies = Map.groupBy(
        await store.history.copies(FOLDER, `${FOLDER}\u{10ffff}`),
        ({ path }) => path,
      );
      return [...new Set([...library.keys(), ...copies.keys()])]
        .filter((path) => path.endsWith('.md'))
        .sort()
        .map((path) => ({
          path,
          sha256: library.get(path) ?? null,
          copies: onEveryBoard(copies.get(path) ?? []),
        }));
    },
    'skills.read': async ({ name }) => {
      const path = skillPath(name);
      const data = await store.library.read(path);
      if (!data) throw missing(path);
      return { path, data: Buffer.from(data).toString('base64') };
    },
    'skills.save': async ({ name, data: encoded }) => {
      const path = skillPath(name);
      const problem = path === `${FOLDER}.md` ? 'A skill needs a name.' : pathProblem(path);
      if (problem) throw new FleetError('invalid', problem);
      const data = cleanText(path, Buffer.from(encoded, 'base64'));
      if (data.length > MAX_SKILL_BYTES) {
        throw new FleetError('invalid', `A skill has at most ${MAX_SKILL_BYTES / 1024} KB.`);
      }
      await store.library.save(path, data);
      clients.tell('skills.changed', null);
      return { path };
    },
    'skills.remove': async ({ name }) => {
      if (!(await store.library.remove(skillPath(name)))) throw missing(skillPath(name));
      clients.tell('skills.changed', null);
      return null;
    },
  };
}

/** `weather`, `weather.md` and `skills/weather.md` are one skill. */
export function skillPath(name: string): string {
  return `${FOLDER}${relativeToMount(name.trim()).replace(/^skills\/|\.md$/gi, '')}.md`;
}
