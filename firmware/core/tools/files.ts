import { BoardError } from '../../protocol/errors.ts';
import { utf8Length } from '../../protocol/utf8-length.ts';
import type { Tool, ToolInput } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import { boolean, integer, nullish } from '../board/checks.ts';
import { hashText } from '../board/crypto.ts';
import { appendOnNewLine } from '../sessions/sessions.ts';
import { readExcerpt } from './excerpt.ts';
import { isInstruction, isVisible, MOUNT, readablePath, storePath, writablePath } from './paths.ts';

const READ_BYTES = 8000;
const MAX_EDIT_BYTES = 64 * 1024;

const PATH = { type: 'string', description: 'Such as /spiffs/memory/MEMORY.md' } as const;

export function fileTools(board: Board): Tool[] {
  return [readFile(board), writeFile(board), editFile(board), listDir(board)];
}

function textField(input: ToolInput, name: string): string {
  const value = input[name];
  if (typeof value !== 'string') throw new BoardError('invalid', `missing '${name}' field`);
  return value.toWellFormed();
}

function requireSize({ files }: Board, path: string): number {
  files.requireMounted();
  const size = files.size(path);
  if (size === null) throw new BoardError('not-found', `file not found: ${MOUNT}${path}`);
  return size;
}

function readFile(board: Board): Tool {
  return {
    name: 'read_file',
    description: `Read a text file, ${READ_BYTES} bytes at a time.`,
    fields: { path: PATH, offset: { type: 'integer', description: 'The first byte to read; 0 if omitted' } },
    required: ['path'],
    run(input, { chat }) {
      const path = readablePath(input.path, chat);
      const offset = nullish(integer(0, requireSize(board, path)))(input.offset, 'offset') ?? 0;
      return readExcerpt(board, path, offset, READ_BYTES);
    },
  };
}

function writeFile(board: Board): Tool {
  const appends = (input: ToolInput): boolean => nullish(boolean)(input.append, 'append') ?? false;
  return {
    name: 'write_file',
    description: 'Create a file, replace all of it, or add to its end.',
    fields: {
      path: PATH,
      content: { type: 'string', description: 'The text to write' },
      append: { type: 'boolean', description: 'Keep what is there, and add the text on a new line' },
    },
    required: ['path', 'content'],
    guarded(input, { chat }) {
      const path = writablePath(input.path, chat);
      if (!isInstruction(path)) return null;
      const content = JSON.stringify(textField(input, 'content'));
      return appends(input) ? `add to ${path}: ${content}` : `replace ${path} with: ${content}`;
    },
    run(input, { chat }) {
      const path = writablePath(input.path, chat);
      const content = textField(input, 'content');
      if (appends(input)) appendOnNewLine(board, path, content);
      else board.files.write(path, content);
      return `OK: wrote ${utf8Length(content)} bytes to ${MOUNT}${path}`;
    },
  };
}

function editFile(board: Board): Tool {
  return {
    name: 'edit_file',
    description: 'Replace the first occurrence of a text in a file.',
    fields: {
      path: PATH,
      old_string: { type: 'string', description: 'The exact text to find' },
      new_string: { type: 'string', description: 'The text to put in its place' },
    },
    required: ['path', 'old_string', 'new_string'],
    guarded(input, { chat }) {
      const path = writablePath(input.path, chat);
      const quoted = (name: string): string => JSON.stringify(textField(input, name));
      return isInstruction(path)
        ? `replace ${quoted('old_string')} in ${path} with: ${quoted('new_string')}`
        : null;
    },
    run(input, { chat }) {
      const path = writablePath(input.path, chat);
      let before = textField(input, 'old_string');
      let after = textField(input, 'new_string');
      if (!before) throw new BoardError('invalid', 'old_string is empty; use write_file to add text');
      const text = readEditable(board, path);
      // Models write LF, whatever the editor that saved the file did.
      if (text.includes('\r\n') && !text.includes(before)) {
        before = before.replace(/\r?\n/g, '\r\n');
        after = after.replace(/\r?\n/g, '\r\n');
      }
      const at = text.indexOf(before);
      if (at < 0) throw new BoardError('not-found', `old_string not found in ${MOUNT}${path}`);
      board.files.write(path, text.slice(0, at) + after + text.slice(at + before.length));
      return `OK: edited ${MOUNT}${path} (replaced ${utf8Length(before)} bytes with ${utf8Length(after)} bytes)`;
    },
  };
}

function readEditable(board: Board, path: string): string {
  const { utf8, codec } = board.host;
  const size = requireSize(board, path);
  if (size === 0 || size > MAX_EDIT_BYTES)
    throw new BoardError('invalid', `file too large or empty (${size} bytes)`);
  const bytes = board.files.read(path);
  const text = utf8.decode(bytes);
  if (text.includes('\ufffd') && hashText(board.host, text) !== codec.sha256(bytes)) {
    throw new BoardError('invalid', `${MOUNT}${path} is not valid UTF-8, so an edit would damage it`);
  }
  return text;
}

function listDir({ files }: Board): Tool {
  return {
    name: 'list_dir',
    description: 'List the files on the board.',
    fields: { prefix: { type: 'string', description: 'Only paths that start so, such as /spiffs/skills/' } },
    required: [],
    run({ prefix }, { chat }) {
      files.requireMounted();
      const found = files.list(prefix === '/' ? '' : storePath(prefix ?? ''));
      const paths = found.filter(({ path }) => isVisible(path, chat)).map(({ path }) => MOUNT + path);
      return paths.join('\n') || '(no files found)';
    },
  };
}
