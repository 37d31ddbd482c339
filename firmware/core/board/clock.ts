import { utcOffset } from '../../protocol/posix-tz.ts';
import type { Host } from '../host.ts';
import type { Settings } from './settings.ts';

export interface LocalTime {
  /** `2026-03-29` */
  date: string;
  /** `14:05:09` */
  time: string;
  weekday: string;
  /** `+02:00` */
  offset: string;
  /** `CEST` */
  zoneName: string;
}

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

export class Clock {
  readonly #host: Host;
  readonly #settings: Settings;

  constructor(host: Host, settings: Settings) {
    this.#host = host;
    this.#settings = settings;
  }

  /** Epoch milliseconds, or 0 until the board has been given the time. */
  now(): number {
    return this.#host.clock.now();
  }

  /** Minutes east of UTC at that instant, in the `timezone` setting. */
  utcOffset(epochMs: number): number {
    return utcOffset(this.#settings.get('timezone'), epochMs);
  }

  local(epochMs: number): LocalTime {
    const minutes = this.utcOffset(epochMs);
    const shifted = new Date(epochMs + minutes * 60_000);
    const iso = shifted.toISOString();
    return {
      date: iso.slice(0, 10),
      time: iso.slice(11, 19),
      weekday: WEEKDAYS[shifted.getUTCDay()] ?? '',
      offset: (minutes < 0 ? '-' : '+') + new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16),
      zoneName: this.#zoneName(minutes),
    };
  }

  #zoneName(minutes: number): string {
    const [, standard = '', offset = '', summer = standard] =
      /^(<.+?>|[a-z]+)([-+\d:]+)(<.+?>|[a-z]+)?/i.exec(this.#settings.get('timezone')) ?? [];
    const isStandard = utcOffset(standard + offset, 0) === minutes;
    return (isStandard ? standard : summer).replace(/[<>]/g, '');
  }
}
