import { expect } from 'vitest';
import type { Script } from '../stand-ins/model-script.ts';
import { OWNER, startTelegramBoard, type ChannelOptions } from './channel-board.ts';

export const epoch = (iso: string) => Date.parse(iso) / 1000;
export const NOON = epoch('2027-02-01T12:00Z');

/** A job as stock writes it, for the owner's Telegram chat. */
export const stockJob = (fields: object = {}) => ({
  id: '0a1b2c3d',
  name: 'water',
  enabled: true,
  kind: 'every',
  interval_s: 3600,
  message: 'water the plants',
  channel: 'telegram',
  chat_id: `${OWNER}`,
  last_run: 0,
  next_run: NOON + 3600,
  delete_after_run: false,
  ...fields,
});

export const cronFile = (...jobs: unknown[]) => ({ 'cron.json': JSON.stringify({ jobs }) });

/** Takes `tool_name {input}` as an order to call that tool and report its result. Echoes all else. */
const obedient: Script = ({ userText, results }) => {
  const [, name, input] = /^(\w+) (\{.*\})$/.exec(userText) ?? [];
  if (!name) return { text: `echo: ${userText}` };
  return results.length > 0 ? { text: results[0] } : { calls: [{ name, input: JSON.parse(input!) }] };
};

export async function startScheduleBoard(options: ChannelOptions = {}) {
  const started = await startTelegramBoard({ clock: NOON * 1000, script: obedient, ...options });
  const { board, telegram } = started;
  const isEcho = (text: string) => text.startsWith('echo: ');
  const results = () => telegram.texts(OWNER).filter((text) => !isEcho(text));

  /** Has the model call a tool in the owner's chat. Turns run in order, so all earlier ones have then ended. */
  async function tool(name: string, input: object = {}) {
    const { length } = results();
    telegram.receive(OWNER, `${name} ${JSON.stringify(input)}`);
    await expect.poll(() => results().length).toBeGreaterThan(length);
    return results().at(-1)!;
  }

  return {
    ...started,
    tool,
    jobs: () => JSON.parse(board.files.text('cron.json')!).jobs,
    /** The replies of all jobs that have come due. */
    async fired() {
      await board.advance(0);
      await tool('cron_list');
      return telegram.texts(OWNER).filter(isEcho);
    },
  };
}
