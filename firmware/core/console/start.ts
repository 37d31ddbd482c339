import { BoardError } from '../../protocol/errors.ts';
import type { Board } from '../board/board.ts';
import { Utf8Stream } from '../board/text.ts';
import type { Pairings } from '../management/pairings.ts';
import { AGENT_COMMANDS } from './agent-commands.ts';
import type { AgentParts } from './command.ts';
import { FrameLink } from './frame-link.ts';
import { LineEditor } from './line-editor.ts';
import { MEMORY_COMMANDS } from './memory-commands.ts';
import { settingCommands } from './setting-commands.ts';
import { Shell } from './shell.ts';
import { SYSTEM_COMMANDS } from './system-commands.ts';

/** In safe mode there are no agent parts, and the commands that need them say so. */
export function startConsole(board: Board, pairings: Pairings, agentParts: AgentParts | null): void {
  const { events, host, log } = board;
  const write = (text: string): void => host.console.write(host.utf8.encode(text));
  const parts = (): AgentParts => {
    if (!agentParts) throw new BoardError('unavailable', 'The agent does not run in safe mode.');
    return agentParts;
  };

  log.info('mimi', "MimiClaw ready. Type 'help' for CLI commands.");
  const commands = { ...SYSTEM_COMMANDS, ...settingCommands(), ...MEMORY_COMMANDS, ...AGENT_COMMANDS };
  const shell = new Shell(commands, { board, pairings, parts }, write);
  const link = new FrameLink(board);
  const editor = new LineEditor({
    echo: write,
    isSecret: (line) => shell.isSecret(line),
    line: (line) => shell.enter(line),
    frame: (line) => link.receive(line),
    interrupt: () => shell.interrupt(),
  });
  const decoder = new Utf8Stream(host.utf8);
  events.on('console', (_, bytes) => editor.push(decoder.push(bytes)));
}
