import { FleetError, toErrorData } from '../../api/errors.ts';
import type { UsbMethod, UsbPorts } from '../../api/usb.ts';
import type { Client } from '../calls/clients.ts';
import { boardIdOf, chipName } from '../drivers/serial/chips.ts';
import { textOf } from '../drivers/serial/console-text.ts';
import { lineProblem } from '../drivers/stock/quoting.ts';
import type { Feature, Services } from '../feature.ts';

const HOT_PLUG_MS = 1500;
/** Stock's own web search gives up after 45 s. */
const TYPED_COMMAND_MS = 60_000;

/** Lists USB ports without opening them, adopts the ones picked, and runs typed commands on a board's console. */
export function startUsb({
  fleet,
  clients,
  ports,
  usb,
}: Services): Feature<Exclude<UsbMethod, 'discovery.scan'>> {
  const watchers = new Set<Client>();
  let timer: NodeJS.Timeout | undefined;
  let told = '';

  const list = async (): Promise<UsbPorts> => {
    try {
      const found = (await ports.list()).filter((port) => port.usb);
      const rows = found.map((port) => ({
        path: port.path,
        chip: chipName(port.usb),
        boardId: boardIdOf(port.usb),
        memberId: usb.memberOn(port)?.id ?? null,
        job: ports.jobOn(port),
      }));
      return {
        ports: rows.sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true })),
        problem: null,
      };
    } catch (error) {
      return { ports: [], problem: toErrorData(error).message };
    }
  };

  const tellChanges = async (): Promise<void> => {
    if (watchers.size === 0) return;
    const now = JSON.stringify(await list());
    if (now !== told) clients.tell('usb.changed', null);
    told = now;
  };
  ports.on('changed', () => void tellChanges());

  const watch = (client: Client): void => {
    if (watchers.has(client) || client.left.aborted) return;
    watchers.add(client);
    timer ??= setInterval(() => void tellChanges(), HOT_PLUG_MS).unref();
    client.left.addEventListener('abort', () => watchers.delete(client));
  };

  return {
    handlers: {
      'usb.ports': (_params, client) => {
        watch(client);
        return list();
      },
      'usb.adopt': async ({ port }) => {
        const member = await usb.adopt(port);
        await tellChanges();
        return member.describe();
      },
      'usb.run': async ({ boardId, line }) => {
        const member = fleet.get(boardId);
        const { record } = member;
        const stockProblem = record.kind === 'stock' ? lineProblem(line) : null;
        const problem = /\p{Cc}/u.test(line) ? 'takes one line at a time' : stockProblem;
        if (problem) throw new FleetError('invalid', `Nothing was sent: the board's console ${problem}.`);
        const port = record.port && (await ports.locate(record.port));
        if (!port) throw new FleetError('offline', `Connect ${record.name} by USB, and adopt its port.`);
        const attachment = await ports.attach(port);
        try {
          const showsContent = /^\s*(memory_read|skill_show|tool_exec)\b/.test(line);
          const output = textOf(
            await attachment.console.run(line, { showsContent, timeoutMs: TYPED_COMMAND_MS }),
          );
          // Stock does not say when a setting has changed, and its log is masked by what is known of its keys.
          if (record.kind === 'stock' && /^\s*set_/.test(line))
            await member.liveLink?.call('settings.get', {}).catch(() => undefined);
          return { output };
        } finally {
          attachment.leave();
        }
      },
    },
    stop: () => clearInterval(timer),
  };
}
