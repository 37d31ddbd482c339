import type { Board } from '../board/board.ts';
import { oneLine, wholeUtf8Length } from '../board/text.ts';
import type { Skill } from './agent.ts';

const HEAD_BYTES = 1024;

export function skillPaths({ files }: Board): string[] {
  return files.list('skills/').flatMap(({ path }) => (path.endsWith('.md') ? path : []));
}

export function readSkill({ files, host }: Board, path: string): Skill {
  const head = files.read(path, 0, HEAD_BYTES);
  return parseSkill(path, host.utf8.decode(head.subarray(0, wholeUtf8Length(head))));
}

/** The title line and the paragraph under it, or the front matter that skills from elsewhere carry. */
export function parseSkill(path: string, head: string): Skill {
  const text = head.trim().replace(/\r\n?/g, '\n');
  const [, matter = '', body = ''] = /^(?:---\n([^]*?)(?:\n---|$))?\s*([^]*)/.exec(text) ?? [];
  const field = (name: string): string | undefined =>
    new RegExp(`^${name}:[ \\t]*[>|]?-?(.*(?:\\n[ \\t]+.*)*)`, 'm').exec(matter)?.[1];
  const [, heading = '', rest = ''] = /^#*(.*)\s*([^]*)/.exec(body) ?? [];
  const [paragraph = ''] = rest.split(/\n\s*\n|^#/m, 1);
  const tidy = (value: string, maxBytes: number): string =>
    oneLine(value.replace(/\s+/g, ' ').trim(), maxBytes);
  return {
    path,
    title: tidy(field('name') ?? heading, 63) || path.slice('skills/'.length, -'.md'.length),
    description: tidy(field('description') ?? paragraph, 255),
  };
}
