import type { Alert, AlertedBoard, AlertKind, HeapRegion } from './telemetry-records.ts';

/** The wording of alerts, which the window, the desktop's notifications and the command line share. */
interface Wording {
  title: Record<AlertKind, (who: string, many: boolean) => string>;
  boards: (count: number) => string;
  region: Record<HeapRegion, string>;
  flash: string;
  free: (size: string, what: string) => string;
  leak: (size: string, what: string, timeLeft: string) => string;
}

const ENGLISH: Wording = {
  title: {
    offline: (who) => `${who} went offline`,
    'crash-loop': (who, many) => `${who} ${many ? 'keep' : 'keeps'} crashing`,
    'low-heap': (who, many) => `${who} ${many ? 'are' : 'is'} low on memory`,
    'full-flash': (who, many) => `${who} ${many ? 'are' : 'is'} almost out of flash`,
    leak: (who, many) => `${who} ${many ? 'are' : 'is'} leaking memory`,
  },
  boards: (count) => `${count} boards`,
  region: { internal: 'internal RAM', psram: 'PSRAM' },
  flash: 'flash',
  free: (size, what) => `${size} of ${what} free`,
  leak: (size, what, timeLeft) => `Loses ${size} of ${what} a minute; about ${timeLeft} left`,
};

const CHINESE: Wording = {
  title: {
    offline: (who) => `${who} 已离线`,
    'crash-loop': (who) => `${who} 反复崩溃`,
    'low-heap': (who) => `${who} 内存不足`,
    'full-flash': (who) => `${who} 闪存将满`,
    leak: (who) => `${who} 存在内存泄漏`,
  },
  boards: (count) => `${count} 块开发板`,
  region: { internal: '内部 RAM', psram: 'PSRAM' },
  flash: '闪存',
  free: (size, what) => `${what} 剩余 ${size}`,
  leak: (size, what, timeLeft) => `${what} 每分钟减少 ${size}，约 ${timeLeft}后耗尽`,
};

const wordingIn = (language: string): Wording => (language.startsWith('zh') ? CHINESE : ENGLISH);

export function alertTitle({ kind, boards }: Alert, language: string): string {
  const words = wordingIn(language);
  const many = boards.length > 1;
  return words.title[kind](many ? words.boards(boards.length) : (boards[0]?.name ?? ''), many);
}

/** Empty for a kind of trouble that has no figures. */
export function alertDetail(board: AlertedBoard, language: string, now: number): string {
  const words = wordingIn(language);
  const { region, freeBytes, bytesPerMinute, emptyAt } = board;
  const what = region ? words.region[region] : words.flash;
  if (bytesPerMinute !== undefined && emptyAt !== undefined) {
    return words.leak(size(bytesPerMinute), what, duration(emptyAt - (board.endedAt ?? now), language));
  }
  return freeBytes === undefined ? '' : words.free(size(freeBytes), what);
}

const size = (bytes: number): string => `${(bytes / 1024).toFixed(1)} KB`;

function duration(ms: number, language: string): string {
  const minutes = Math.max(1, ms / 60_000);
  const [unit, length] = minutes < 120 ? ['minute', 1] : minutes < 2880 ? ['hour', 60] : ['day', 1440];
  return new Intl.NumberFormat(language, { style: 'unit', unit, unitDisplay: 'long' }).format(
    Math.round(minutes / length),
  );
}
