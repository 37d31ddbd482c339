import type { UpdateResult } from '../api/records.ts';
import { describeCounts, type Rollout } from '../api/rollouts.ts';
import { pageLanguage } from './frame.ts';

/** What the tray and the desktop's notifications say, with no page at hand to translate it. */
interface Wording {
  progress: (rollout: Rollout) => string;
  counts: (rollout: Rollout) => string;
  ended: (id: number, state: 'halted' | 'finished') => string;
  open: string;
  quit: string;
  quitWhenDone: string;
  quitNow: string;
}

const ENGLISH: Wording = {
  progress: (rollout) => `Rollout ${rollout.id}: ${describeCounts(rollout)}`,
  counts: describeCounts,
  ended: (id, state) => `Rollout ${id} has ${state}`,
  open: 'Open Mimi Fleet',
  quit: 'Quit',
  quitWhenDone: 'Quit once the boards in reach are done',
  quitNow: 'Quit, and go on at the next start',
};

const CHINESE_RESULTS: Record<UpdateResult, string> = {
  updated: '已更新',
  skipped: '已跳过',
  'rolled-back': '已回滚',
  failed: '失败',
  halted: '未改动',
  queued: '已排队',
};

const CHINESE: Wording = {
  progress: (rollout) => `分批更新 ${rollout.id}：${CHINESE.counts(rollout)}`,
  counts: ({ counts, total }) =>
    [
      `共 ${total} 块`,
      ...Object.entries(counts).map(
        ([result, count]) => `${count} 块${CHINESE_RESULTS[result as UpdateResult]}`,
      ),
    ].join('，'),
  ended: (id, state) => `分批更新 ${id} ${state === 'halted' ? '已中止' : '已结束'}`,
  open: '打开 Mimi Fleet',
  quit: '退出',
  quitWhenDone: '在线的开发板更新完后退出',
  quitNow: '退出，下次启动时继续',
};

export const wording = (): Wording => (pageLanguage() === 'zh-CN' ? CHINESE : ENGLISH);
