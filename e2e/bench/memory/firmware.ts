import { createBoard } from '../../../firmware/core/board/board.ts';
import type { Host, HostEventHandler } from '../../../firmware/core/host.ts';
import { startManagement } from '../../../firmware/core/management/start.ts';
import { appendLine } from '../../../firmware/core/sessions/sessions.ts';

const CONTENT = 'Please remind me to water the tomatoes on Friday, and to buy some more soil for them.';

/**
 * The shipped storage and management, with the button in place of the agent, which would trim a long session.
 * A press appends a line or, on a board that has a MEMORY.md, makes a day's changes.
 */
export function start(host: Host): HostEventHandler {
  const board = createBoard(host);
  startManagement(board, { safeMode: false });
  const say = (chatId: string) =>
    appendLine(board, { channel: 'telegram', chatId }, { role: 'user', content: CONTENT });
  board.events.on('button', () => {
    const memory = board.files.readText('memory/MEMORY.md');
    if (memory === null) return say('1');
    for (let count = 0; count < 60; count++) say(String(1 + (count % 3)));
    board.files.write('memory/MEMORY.md', `- ${CONTENT}\n${memory}`);
    board.files.write('memory/today.md', CONTENT.repeat(10));
  });
  return (event, bytes) => board.events.emit(event, bytes);
}
