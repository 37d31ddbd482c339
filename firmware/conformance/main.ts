import type { Host, HostEventHandler } from '../core/host.ts';
import { Rig, type Case } from './rig.ts';
import { dataCases } from './cases/data.ts';
import { httpCases } from './cases/http.ts';
import { rejectionCases } from './cases/rejections.ts';
import { slotCases } from './cases/slots.ts';
import { socketCases } from './cases/sockets.ts';
import { storageCases } from './cases/storage.ts';
import { systemCases } from './cases/system.ts';
import { type CaseResult, LINE_PREFIX, type Message, type Parameters } from './messages.ts';

const CASES = [
  ...systemCases,
  ...rejectionCases,
  ...dataCases,
  ...storageCases,
  ...slotCases,
  ...httpCases,
  ...socketCases,
];
const CASE_LIMIT_MS = 30_000;

export function start(host: Host): HostEventHandler {
  let current: { rig: Rig; deadline: number; giveUp: (error: Error) => void } | null = null;
  let running = false;
  let input = '';

  function print(message: Message): void {
    host.console.write(host.utf8.encode(`\r\n${LINE_PREFIX}${JSON.stringify(message)}\r\n`));
  }

  async function runCase(test: Case, parameters: Parameters): Promise<Omit<CaseResult, 'name'>> {
    if (test.needs && (parameters[test.needs] ?? false) === false) {
      return { outcome: 'skipped', detail: `needs ${test.needs}` };
    }
    // Each case starts in an event of its own, so that the suite never looks like a runaway script.
    const rig = new Rig(host, parameters);
    try {
      await new Promise<void>((resolve, giveUp) => {
        current = { rig, deadline: host.system.uptimeMs() + CASE_LIMIT_MS, giveUp };
        rig
          .sleep(0)
          .then(() => test.run(rig))
          .then(resolve, giveUp);
      });
      return { outcome: 'passed' };
    } catch (error) {
      return { outcome: 'failed', detail: String(error) };
    } finally {
      current = null;
    }
  }

  async function runAll(line: string): Promise<void> {
    const parameters = JSON.parse(line) as Parameters;
    const counts = { passed: 0, failed: 0, skipped: 0 };
    for (const test of CASES) {
      const result = await runCase(test, parameters);
      counts[result.outcome]++;
      print({ type: 'case', name: test.name, ...result });
    }
    print({ type: 'summary', ...counts });
  }

  function takeLine(line: string): void {
    if (running) return;
    if (line.trim() === '') return print({ type: 'ready' });
    running = true;
    runAll(line)
      .catch((error: unknown) => print({ type: 'refused', detail: String(error) }))
      .finally(() => (running = false));
  }

  joinStoredNetwork(host);
  print({ type: 'ready' });

  return (event, bytes) => {
    if (event.type === 'console' && bytes) {
      const lines = (input + host.utf8.decode(bytes)).split(/[\r\n]/);
      input = lines.pop() ?? '';
      return lines.forEach(takeLine);
    }
    if (!current) return;
    if (event.type === 'timer') {
      // The host has one timer. Whenever a case is not using it, it watches for the case to hang.
      const left = current.deadline - host.system.uptimeMs();
      if (left <= 0) return current.giveUp(new Error('An event that the case waits for did not come.'));
      host.timer.wakeAfter(left);
    }
    current.rig.receive({ ...event, bytes });
  };
}

/** A physical board reaches the peer over the network that its firmware had. The suite only reads these keys. */
function joinStoredNetwork({ network, settings }: Host): void {
  const [ssid, password] = ['ssid', 'password'].map((key) => settings.get('wifi_config', key, 'string'));
  if (ssid && !network.status().connected) network.join(ssid, password ?? '');
}

/** @alias */
export const startManagementOnly = start;
