import { isIPv4 } from 'node:net';
import { GATEWAY_PORT, HEARTBEAT_MS, LIVE_SAMPLE_MS } from '../../../../firmware/protocol/constants.ts';
import type { BoardMethod, BoardParams } from '../../../../firmware/protocol/methods.ts';
import type { SettingEntry, Status } from '../../../../firmware/protocol/records.ts';
import { toErrorData } from '../../../api/errors.ts';
import type { BoardNotice, Capability } from '../../../api/records.ts';
import { Allowance } from '../../allowance.ts';
import { splitAddress } from '../../discovery/address.ts';
import type { ConsoleLog } from '../serial/console-text.ts';
import type { Attachment } from '../serial/ports.ts';
import { sentFault } from '../traffic.ts';
import { StockFiles } from './files.ts';
import { StockGatewayLink } from './gateway-link.ts';
import { LogSecrets } from './log-secrets.ts';
import { consoleNotices } from './notices.ts';
import { type Answers, isLoopback, StockPart, stockStatus } from './part.ts';
import { hasPinTools, StockPins } from './pins.ts';
import { readSettings, type StockSetting, toEntries, writeSettings } from './settings.ts';
import { StockShell } from './shell.ts';
import { readHeap, StockTelemetry } from './telemetry.ts';

/** Stock does not say when a file changes. */
const FILE_CHECK_MS = 5 * 60_000;
/** Of restarts and new addresses, each of which relinks the board. A boot takes it seconds. */
const UPHEAVALS = { burst: 20, perSecond: 2 };

/** All but chat, over a stock board's console. */
export class StockConsoleLink extends StockPart {
  /** Its gateway's, while it says that it has Wi-Fi. */
  address: string | null = null;
  readonly port: string;
  readonly capabilities: Capability[] = ['heap', 'logs', 'settings', 'files'];
  readonly #id: string;
  readonly #attachment: Attachment;
  readonly #shell: StockShell;
  readonly #files: StockFiles;
  readonly #pins: StockPins;
  readonly #secrets = new LogSecrets();
  readonly #telemetry = new StockTelemetry(
    (message) => {
      const logs = message.logs.map((line) => ({ ...line, text: this.#secrets.hide(line) }));
      this.events.emit('telemetry', { ...message, logs });
    },
    () => {
      this.#pins.forget();
      this.#tellUpheaval();
    },
  );
  readonly #fileCheck = setInterval(() => this.events.emit('files.changed', { paths: [] }), FILE_CHECK_MS);
  readonly #upheavals = new Allowance(UPHEAVALS);
  #settings: StockSetting[] = [];
  #wasGarbled = false;
  #sampleMs = HEARTBEAT_MS;
  #nextSample: NodeJS.Timeout | undefined;

  /** It leaves the console when it closes. */
  static async open(id: string, attachment: Attachment, commands: Set<string>): Promise<StockConsoleLink> {
    const link = new StockConsoleLink(id, attachment, commands);
    await link.#survey().catch((error: unknown) => {
      link.close();
      throw link.fault ?? error;
    });
    return link;
  }

  private constructor(id: string, attachment: Attachment, commands: Set<string>) {
    super();
    this.#id = id;
    this.#attachment = attachment;
    this.port = attachment.console.port.path;
    this.#shell = new StockShell(attachment.console, commands);
    this.#files = new StockFiles(this.#shell);
    this.#pins = new StockPins(this.#shell);
    attachment.console.events.on('log', this.#onLog).on('stray', this.#onStray).on('close', this.#onClose);
  }

  get status(): Status {
    const { bootId, uptimeMs } = this.#telemetry;
    const version = this.#shell.commands.has('tool_exec') ? '>0.1.0' : '0.1.0';
    return stockStatus({ id: this.#id, virtual: isLoopback(this.port), version, bootId, uptimeMs });
  }

  get bootedAt(): number {
    return this.#telemetry.bootedAt;
  }

  get notices(): BoardNotice[] {
    return consoleNotices(this.#shell.commands, this.#settings, this.#files.unreadable);
  }

  readonly answers: Answers = {
    heap: () => readHeap(this.#shell),
    subscribe: ({ afterLog, afterSample }) => {
      this.#telemetry.subscribe(afterLog, afterSample);
      this.#sampleAfter(0);
      return {};
    },
    'heap.live': ({ on }) => {
      this.#sampleMs = on ? LIVE_SAMPLE_MS : HEARTBEAT_MS;
      return {};
    },
    'settings.get': () => this.#readSettings(),
    'settings.set': async ({ values }) => {
      await writeSettings(this.#shell, values);
      this.events.emit('settings.changed', { keys: Object.keys(values) });
      return this.#readSettings();
    },
    'gpio.list': () => ({ pins: this.#pins.list() }),
    'gpio.set': async ({ pin, level }) => {
      const state = await this.#pins.set(pin, level);
      this.events.emit('gpio.changed', state);
      return state;
    },
    'files.list': async () => {
      const files = await this.#files.list();
      this.events.emit('status', this.status);
      return { files, usage: { totalBytes: 0, usedBytes: 0 }, partial: true };
    },
    'files.write': async (params, data) => {
      await this.#files.write(params, data);
      return {};
    },
  };

  override async fetch<M extends BoardMethod>(method: M, params: BoardParams<M>): Promise<Uint8Array> {
    if (method !== 'files.read') return super.fetch(method, params);
    return this.#files.listedBytes(params as BoardParams<'files.read'>);
  }

  /** On another port than stock's, as virtual boards are, the address proves nothing; a logged visit does. */
  async hasGatewayAt(address: string, signal: AbortSignal): Promise<boolean> {
    if (!this.address || splitAddress(address).host !== splitAddress(this.address).host) return false;
    if (address === this.address) return true;
    const { events } = this.#attachment.console;
    let logged = false;
    const notice = ({ tag }: ConsoleLog): void => void (logged ||= tag === 'ws');
    events.on('log', notice);
    try {
      (await StockGatewayLink.open(this.#id, address, signal)).close();
      await this.#shell.run('wifi_status');
      return logged;
    } catch {
      return false;
    } finally {
      events.off('log', notice);
    }
  }

  protected release(): void {
    clearInterval(this.#fileCheck);
    clearTimeout(this.#nextSample);
    this.#attachment.console.events
      .off('log', this.#onLog)
      .off('stray', this.#onStray)
      .off('close', this.#onClose);
    this.#attachment.leave();
  }

  readonly #onClose = (): void => this.close(this.#attachment.console.fault);
  readonly #onStray = (line: string): void => this.#telemetry.stray(line);
  readonly #onLog = (line: ConsoleLog, inContent: boolean): void => {
    this.heardAt = performance.now();
    this.#telemetry.log(line, inContent);
    const [, host = ''] =
      /^Connected! IP: ([\d.]+)$/.exec(line.tag === 'wifi' && !inContent ? line.text : '') ?? [];
    if (!isIPv4(host) || this.address === `${host}:${GATEWAY_PORT}`) return;
    this.address = `${host}:${GATEWAY_PORT}`;
    this.#tellUpheaval();
  };

  #tellUpheaval(): void {
    if (this.#upheavals.take(1)) this.events.emit('status', this.status);
    else this.close(sentFault('word of more restarts and new addresses than a board has time for'));
  }

  async #survey(): Promise<void> {
    // Its answer comes as log lines, which tell the uptime.
    await this.#shell.run('session_list');
    if (await hasPinTools(this.#shell)) this.capabilities.push('gpio');
    const [, host = ''] =
      /connected: yes\nIP: (?!0\.)([\d.]+)/.exec(await this.#shell.run('wifi_status')) ?? [];
    if (isIPv4(host)) this.address = `${host}:${GATEWAY_PORT}`;
    await this.#readSettings();
  }

  async #readSettings(): Promise<{ settings: SettingEntry[] }> {
    this.#settings = await readSettings(this.#shell);
    this.#secrets.learn(this.#settings);
    this.events.emit('status', this.status);
    return { settings: toEntries(this.#settings) };
  }

  /** Samples are also the sign of life. The link's keeper deals with a board that gives none. */
  #sampleAfter(ms: number): void {
    clearTimeout(this.#nextSample);
    if (this.closed) return;
    this.#nextSample = setTimeout(() => {
      readHeap(this.#shell)
        .then((figures) => {
          this.heardAt = performance.now();
          this.#wasGarbled = false;
          this.#telemetry.sample(figures);
        })
        .catch((error: unknown) => {
          // Once may be bytes that the cable lost.
          const isGarbled = toErrorData(error).code === 'invalid';
          if (isGarbled && this.#wasGarbled)
            this.close(sentFault('answers to heap_info that hold no figures'));
          this.#wasGarbled = isGarbled;
        })
        .finally(() => this.#sampleAfter(this.#sampleMs));
    }, ms);
  }
}
