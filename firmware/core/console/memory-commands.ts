import { BoardError } from '../../protocol/errors.ts';
import type { Files } from '../board/files.ts';
import { MOUNT } from '../tools/paths.ts';
import type { Commands } from './command.ts';

const MEMORY = 'memory/MEMORY.md';
const MAX_SHOWN_BYTES = 256 * 1024;

export const MEMORY_COMMANDS: Commands = {
  memory_read: {
    help: 'Show MEMORY.md.',
    run({ board }) {
      const text = readWhole(board.files, MEMORY);
      return text ? `=== MEMORY.md ===\n${text}\n${'='.repeat(17)}` : 'MEMORY.md is empty or not found.';
    },
  },
  memory_write: {
    args: '<content>',
    help: 'Replace MEMORY.md.',
    run({ board }, content) {
      board.files.write(MEMORY, content);
      return 'MEMORY.md updated.';
    },
  },
  session_list: {
    help: 'Log the stored conversations.',
    run({ board, parts, print }) {
      const sessions = parts().agent.sessions.list();
      print('Sessions:');
      for (const { path } of sessions)
        board.log.info('session', `  Session: ${path.replace('sessions/', '')}`);
      if (sessions.length === 0) board.log.info('session', '  No sessions found');
      return '';
    },
  },
  session_clear: {
    args: '<chat_id>',
    help: 'Delete a conversation, by its chat id or its name in session_list.',
    run({ parts }, name) {
      const { sessions } = parts().agent;
      const [chat, ...others] = sessions
        .list()
        .filter(({ chatId, path }) => chatId === name || path === `sessions/${name}`);
      if (others.length > 0) {
        throw new BoardError(
          'invalid',
          'Several channels have that chat id. Give the name from session_list.',
        );
      }
      return chat && sessions.clear(chat) ? 'Session cleared.' : 'Session not found.';
    },
  },
  skill_list: {
    help: 'List the skills.',
    run({ parts }) {
      const lines = parts()
        .agent.skills()
        .map(
          ({ title, description, path }) =>
            `- **${title}**: ${description} (read with: read_file ${MOUNT}${path})`,
        );
      return lines.length
        ? ['=== Skills ===', ...lines].join('\n')
        : `No skills found under ${MOUNT}skills/.`;
    },
  },
  skill_show: {
    args: '<name>',
    help: 'Show a skill.',
    run({ board }, name) {
      if (!name || /[/\\]|\.\./.test(name)) throw new BoardError('invalid', 'Invalid skill name.');
      const path = `skills/${name.replace(/\.md$/, '')}.md`;
      const text = readWhole(board.files, path);
      if (text === null) throw new BoardError('not-found', `Skill not found: ${MOUNT}${path}`);
      return `=== ${MOUNT}${path} ===\n${text}\n${'='.repeat(12)}`;
    },
  },
  skill_search: {
    args: '<keyword>',
    help: "Search the skills' names and text, in any letter case.",
    run({ board, parts }, keyword) {
      const matches = (text: string): boolean => text.toLowerCase().includes(keyword.toLowerCase());
      const found = parts()
        .agent.skills()
        .flatMap(({ path }) => {
          if (matches(path.slice('skills/'.length))) return [`- ${MOUNT}${path} (matched in filename)`];
          const index = (readWhole(board.files, path) ?? '').split('\n').findIndex(matches);
          return index < 0 ? [] : [`- ${MOUNT}${path} (matched at line ${index + 1})`];
        });
      return found.length
        ? [...found, `Total matches: ${found.length}`].join('\n')
        : `No skills matched keyword: ${keyword}`;
    },
  },
};

function readWhole(files: Files, path: string): string | null {
  files.requireMounted();
  if ((files.size(path) ?? 0) > MAX_SHOWN_BYTES) {
    throw new BoardError('invalid', `${path} is over ${MAX_SHOWN_BYTES / 1024} KB. Read it in the app.`);
  }
  return files.readText(path);
}
