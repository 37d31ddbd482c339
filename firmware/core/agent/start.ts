import { sessionPath } from '../../protocol/sessions.ts';
import type { Board } from '../board/board.ts';
import { listSessions } from '../sessions/sessions.ts';
import { fileTools } from '../tools/files.ts';
import { gpioTools } from '../tools/gpio.ts';
import { searchTool } from '../tools/search.ts';
import { timeTool } from '../tools/time.ts';
import { Toolbox } from '../tools/toolbox.ts';
import type { Agent } from './agent.ts';
import { addChatMethods } from './chat-methods.ts';
import { DailyCap } from './daily-cap.ts';
import { installDefaults } from './defaults.ts';
import { SystemPrompt } from './prompt.ts';
import { TurnQueue } from './queue.ts';
import { readSkill, skillPaths } from './skills.ts';

export function startAgent(board: Board): Agent {
  installDefaults(board);
  const toolbox = new Toolbox(board);
  for (const tool of [searchTool(board), timeTool(board), ...fileTools(board), ...gpioTools(board)]) {
    toolbox.add(tool);
  }
  const queue = new TurnQueue({
    board,
    toolbox,
    prompt: new SystemPrompt(board),
    dailyCap: new DailyCap(board),
  });
  addChatMethods(board, queue);
  return {
    submit: (message, listener) => queue.submit(message, listener),
    stop: (turnId) => queue.stop(turnId),
    resume: (channel, listenerFor) => queue.resume(channel, listenerFor),
    addTool: (tool) => toolbox.add(tool),
    runTool: (name, input) => toolbox.run(name, input, { chat: null }),
    sessions: {
      list: () => listSessions(board),
      clear(chat) {
        queue.stopSession(sessionPath(chat));
        return board.files.remove(sessionPath(chat));
      },
    },
    skills: () => skillPaths(board).map((path) => readSkill(board, path)),
  };
}
