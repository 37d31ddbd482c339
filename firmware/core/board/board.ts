import type { BootReport, Host } from '../host.ts';
import { Calls } from './calls.ts';
import { Clock } from './clock.ts';
import { Events } from './events.ts';
import { Files } from './files.ts';
import { Http } from './http.ts';
import { Inbox } from './inbox.ts';
import { Log } from './log.ts';
import { Pins } from './pins.ts';
import { Reboot } from './reboot.ts';
import { Settings } from './settings.ts';
import { Sockets } from './sockets.ts';
import { Timers } from './timers.ts';

/** The services that every part of the firmware builds on. All of a board's state hangs from here. */
export interface Board {
  readonly host: Host;
  readonly boot: BootReport;
  readonly events: Events;
  readonly log: Log;
  readonly timers: Timers;
  readonly settings: Settings;
  readonly clock: Clock;
  readonly http: Http;
  readonly sockets: Sockets;
  readonly files: Files;
  readonly pins: Pins;
  readonly inbox: Inbox;
  readonly reboot: Reboot;
  readonly calls: Calls;
}

export function createBoard(host: Host): Board {
  const boot = host.system.boot();
  const events: Events = new Events((type, error) => {
    // Logging a fault of the log's own listener would never end.
    if (type !== 'log') log.fault(type, error);
  });
  const log = new Log(host, events);
  const settings = new Settings(host, events, log);
  const timers = new Timers(host, events, log);
  const reboot = new Reboot(host);
  const inbox = new Inbox(host, events, log);
  events.on('file-damaged', ({ message }) => inbox.notice(message));
  return {
    host,
    boot,
    events,
    log,
    settings,
    timers,
    clock: new Clock(host, settings),
    http: new Http(host, events, settings),
    sockets: new Sockets(host, events, settings),
    files: new Files(host, events, log, boot.storage),
    pins: new Pins({ host, boot, events, log, settings, timers, reboot }),
    inbox,
    reboot,
    calls: new Calls(),
  };
}
