import { expect } from 'vitest';
import { openConsole } from '../support/board-console.ts';
import { type BoardOptions, startBoard } from '../support/board.ts';

export const PROMPT = 'mimi>  ';
export const FAILED = '\nCommand returned non-zero error code: 0x1 (ERROR)';

/** A board with a person at its console. */
export async function startTerminal(options: BoardOptions = {}) {
  const board = await startBoard(options);
  await expect.poll(() => JSON.stringify(board.logs())).toContain('MimiClaw ready');
  const port = await openConsole(board);
  const screen = () => port.text().replace(/[EWID] \(\d+\) [^\n]*\n/g, '');

  /** Gives the echo and the output, without log lines or the prompt. */
  async function type(keys: string | Uint8Array) {
    port.clear();
    port.write(keys);
    await expect.poll(screen, { interval: 2 }).toMatch(/\r\nmimi> {2}$/);
    expect(port.text()).not.toMatch(/(?<!\r)\n/);
    const [echo, ...lines] = screen().split('\r\n').slice(0, -1);
    return { echo, output: lines.join('\n') };
  }

  await type('\r');
  return { board, port, type, run: async (line: string) => (await type(`${line}\r`)).output };
}
