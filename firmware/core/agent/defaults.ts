import memory from '../../../resources/MEMORY.md';
import dailyBriefing from '../../../resources/skills/daily-briefing.md';
import gpioControl from '../../../resources/skills/gpio-control.md';
import skillCreator from '../../../resources/skills/skill-creator.md';
import weather from '../../../resources/skills/weather.md';
import soul from '../../../resources/SOUL.md';
import user from '../../../resources/USER.md';
import type { Board } from '../board/board.ts';
import { Saved } from '../board/saved.ts';
import { messageOf } from '../board/text.ts';

const DEFAULTS = {
  'config/SOUL.md': soul,
  'config/USER.md': user,
  'memory/MEMORY.md': memory,
  'skills/daily-briefing.md': dailyBriefing,
  'skills/gpio-control.md': gpioControl,
  'skills/skill-creator.md': skillCreator,
  'skills/weather.md': weather,
};

/** Offers each file once in a board's life, so that one which the owner deletes stays deleted. */
export function installDefaults({ host, files, log }: Board): void {
  const saved = new Saved<string[]>(host, 'defaults');
  const offered = saved.read() ?? [];
  const fresh = Object.entries(DEFAULTS).filter(([path]) => !offered.includes(path));
  if (fresh.length === 0) return;
  try {
    for (const [path, content] of fresh) if (files.size(path) === null) files.write(path, content);
    saved.write([...offered, ...fresh.map(([path]) => path)]);
  } catch (error) {
    log.warn('agent', `The default files must wait for the next boot: ${messageOf(error)}`);
  }
}
