import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import type { Script } from '../stand-ins/model-script.ts';
import type { ModelOptions } from '../stand-ins/model-server.ts';
import { startModel } from '../stand-ins/model.ts';
import { pair } from './board-client.ts';
import { startBoard } from './board.ts';

type Client = Awaited<ReturnType<typeof pair>>;

export const PROVIDERS = ['anthropic', 'openai'] as const;

/** The app's side of a chat, over one connection. */
export async function openChat(client: Client) {
  await client.call('subscribe', { afterLog: 0, afterSample: 0, now: Date.now() });
  const events = (turnId: string) =>
    client.notifications('chat.event').flatMap((note) => (note.turnId === turnId ? note.event : []));
  const send = async (text: string, turnId: string = randomUUID()) => {
    await client.call('chat.send', { turnId, chatId: 'main', text });
    return turnId;
  };
  const finish = async (turnId: string) => {
    await expect.poll(() => events(turnId).at(-1)?.type, { interval: 5 }).toMatch(/done|failed|stopped/);
    const all = events(turnId);
    return {
      outcome: all.at(-1)!,
      streamed: all.map((event) => (event.type === 'text' ? event.text : '')).join(''),
      tools: all.filter((event) => event.type === 'tool'),
      retries: all.filter((event) => event.type === 'retry'),
    };
  };
  return {
    client,
    events,
    send,
    finish,
    say: async (text: string) => finish(await send(text)),
    inbox: async () => (await client.call('inbox.list', {})).items,
  };
}

/** The shipped bundle in QuickJS, paired, and pointed at a scripted model. */
export async function startAgent(
  script?: Script,
  options: {
    settings?: Record<string, string>;
    board?: Parameters<typeof startBoard>[0];
    model?: ModelOptions;
  } = {},
) {
  const [model, board] = await Promise.all([startModel(script, options.model), startBoard(options.board)]);
  const client = await pair(board);
  await client.call('settings.set', { values: { 'llm.baseUrl': model.url, ...options.settings } });
  return { model, board, ...(await openChat(client)) };
}

/** Makes each round of calls in turn, and then says `done`. */
export function calling(...rounds: { name: string; input: unknown }[][]): Script {
  return ({ results }) => {
    let answered = results.length;
    const calls = rounds.find((round) => (answered -= round.length) < 0);
    return calls ? { calls } : { text: 'done' };
  };
}

/** A board whose model makes one given call in each turn. `use` gives its result. */
export async function startToolUser(options?: Parameters<typeof startAgent>[1]) {
  let script = calling();
  const agent = await startAgent((request) => script(request), options);
  const use = async (name: string, input: unknown) => {
    script = calling([{ name, input }]);
    const { outcome, tools } = await agent.say(`Use ${name}`);
    expect(outcome.type).toBe('done');
    return tools[0].result;
  };
  return { ...agent, use };
}
