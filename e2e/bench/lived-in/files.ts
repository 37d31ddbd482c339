import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileData } from '../../../app/engine/memory/history-queries.ts';
import { startVirtualBoard } from '../../../app/simulator/board.ts';
import { APP_SESSION_PATH } from '../../../firmware/protocol/sessions.ts';
import { scratchFolder } from '../harness.ts';
import { DAY_MS } from '../log-history.ts';
import { madeUpMessage } from '../made-up-messages.ts';

export const MEMORY_PATH = 'memory/MEMORY.md';
export const MEMORY_VERSIONS = 10;
const NOTES = 7;
const MESSAGES_PER_CHAT = 100;

const sentences = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => `- ${madeUpMessage(index + 6)}\n`);
const FACTS = sentences(MEMORY_VERSIONS);

export function memoryAt(version: number): string {
  return `# Memory\n\n${FACTS.slice(0, version).join('')}`;
}

function chat(): string {
  const start = Math.round((Date.now() - NOTES * DAY_MS) / 1000);
  const lines = Array.from({ length: MESSAGES_PER_CHAT }, (_, index) => ({
    role: index % 2 === 0 ? 'user' : 'assistant',
    content: madeUpMessage(index + 6),
    ts: start + index * 3600,
  }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** What a board holds after a week's use, beside the files that its firmware brings. */
function livedInFiles(): Record<string, string> {
  const notes = Array.from({ length: NOTES }, (_, day): [string, string] => [
    `memory/2026-03-1${day}.md`,
    sentences(4).join(''),
  ]);
  return {
    ...Object.fromEntries(notes),
    [MEMORY_PATH]: memoryAt(MEMORY_VERSIONS),
    [APP_SESSION_PATH]: chat(),
    'sessions/tg_1001.jsonl': chat(),
    'skills/plants.md': `# Plants\n\n${sentences(8).join('')}`,
    'skills/shopping.md': `# Shopping\n\n${sentences(8).join('')}`,
  };
}

/** The files of such a board, and the path of a dump of its flash. */
export async function makeLivedInBoard(): Promise<{ dump: string; files: FileData[] }> {
  const board = await startVirtualBoard({ light: true, files: livedInFiles() });
  const dump = join(scratchFolder(), 'dump.bin');
  writeFileSync(dump, board.readFlash());
  const files = board.files.paths().map((path) => ({ path, data: board.files.get(path) ?? Buffer.alloc(0) }));
  await board.close();
  return { dump, files };
}
