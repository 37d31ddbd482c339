import { expect, test } from 'vitest';
import { startFeishu } from '../stand-ins/feishu.ts';
import { startTelegram } from '../stand-ins/telegram.ts';
import {
  FEISHU_OWNER,
  feishuValues,
  OWNER,
  startChannelBoard,
  telegramValues,
} from '../support/channel-board.ts';

const SERVICES = {
  async Telegram() {
    const telegram = await startTelegram();
    const say = (text: string) => telegram.receive(OWNER, text);
    return { values: telegramValues(telegram), say, replies: () => telegram.texts(OWNER) };
  },
  async Feishu() {
    const feishu = await startFeishu();
    const say = (text: string) => feishu.receive(FEISHU_OWNER, text);
    return { values: feishuValues(feishu), say, replies: () => feishu.texts(FEISHU_OWNER) };
  },
};

test.each(['Telegram', 'Feishu'] as const)(
  'a power cut at any write loses no %s message and runs none twice',
  async (name) => {
    const { values, say, replies } = await SERVICES[name]();
    const { board, model, notices } = await startChannelBoard({ values });
    async function exchange(text: string) {
      say(text);
      await expect.poll(() => replies().at(-1), { interval: 5 }).toBe(`echo: ${text}`);
      await expect
        .poll(() => board.settings.get('mimi_state', `out_${name.toLowerCase()}`), { interval: 5 })
        .toBeFalsy();
    }
    await exchange('first');
    const before = board.counters.flashWrites;
    await exchange('counted');
    const writes = board.counters.flashWrites - before;
    expect(writes).toBeGreaterThan(4);

    for (let write = 1; write <= writes; write++) {
      const text = `message ${write}.`;
      const earlier = replies().length;
      const cut = board.cutPowerAtWrite(write);
      say(text);
      await cut;
      await board.powerOn();
      await exchange(`after ${write}`);

      const answers = replies().slice(earlier, -1);
      expect(model.requests.filter(({ userText }) => userText === text).length, text).toBeLessThan(2);
      expect(answers.length, text).toBeLessThan(2);
      if (answers.length === 0) expect(await notices(), text).toContain(text);
      else expect(answers[0], text).toMatch(new RegExp(`echo: ${text}|restart|reboot`));
    }
  },
);
