import { BoardError } from '../../protocol/errors.ts';
import { DOCTOR_STEPS, type WifiStatus } from '../../protocol/setup.ts';
import type { Board } from '../board/board.ts';
import { boolean } from '../board/checks.ts';
import { messageOf } from '../board/text.ts';
import type { Wifi } from '../management/wifi.ts';
import { BotChecks } from './bot-checks.ts';
import { failed, type Finding, type Findings, passed, untested } from './finding.ts';
import { checkModel } from './model-checks.ts';
import { Provider } from './provider.ts';

const JOIN_WAIT_MS = 20_000;
const JOIN_POLL_MS = 100;
/** Room for a turn's session lines and a draft of the memory file. */
const LEAST_FREE_BYTES = 64 * 1024;

export function startDoctor(board: Board, wifi: Wifi): void {
  const bots = new BotChecks(board);

  board.calls.add('doctor', { spend: boolean }, async ({ spend }) => {
    const findings: Findings = { wifi: await checkWifi(board, wifi), storage: checkStorage(board) };
    if (findings.wifi?.outcome === 'passed') {
      // One at a time, as each TLS session takes a good part of the internal heap.
      Object.assign(findings, await checkModel(board, spend));
      findings.telegram = await bots.telegram();
      findings.feishu = await bots.feishu();
    }
    findings.clock = checkClock(board);
    return { checks: DOCTOR_STEPS.map((step) => ({ step, ...(findings[step] ?? untested()) })) };
  });

  board.calls.add('models.list', {}, async () => {
    const provider = new Provider(board);
    const { response, models } = await provider.listModels().catch((error: unknown) => {
      throw new BoardError('unavailable', `${messageOf(error)}.`);
    });
    if (!response.ok) throw new BoardError('unavailable', `${provider.describe(response)}.`);
    return { models };
  });
}

async function checkWifi({ timers }: Board, wifi: Wifi): Promise<Finding> {
  for (let waited = 0; wifi.status().state === 'joining' && waited < JOIN_WAIT_MS; waited += JOIN_POLL_MS) {
    await timers.sleep(JOIN_POLL_MS);
  }
  return judgeWifi(wifi.status());
}

function judgeWifi({ state, ssid, address, rssi }: WifiStatus): Finding {
  if (state === 'connected') return passed([ssid, address, `${rssi} dBm`].filter(Boolean).join(', '));
  if (state === 'unset') return failed('no-wifi', 'No network is set');
  return failed(state === 'joining' ? 'no-answer' : state, `Could not join "${ssid}"`);
}

function checkClock({ clock }: Board): Finding {
  if (clock.now() === 0) return failed('no-clock', 'The board does not know the time');
  const { date, time, offset } = clock.local(clock.now());
  return passed(`${date} ${time} ${offset}`);
}

function checkStorage({ boot, files }: Board): Finding {
  if (boot.storage !== 'ready')
    return failed('unmounted', `The file system is not mounted (${boot.storage})`);
  const { totalBytes, usedBytes } = files.usage();
  const detail = `${Math.floor((totalBytes - usedBytes) / 1024)} KB free`;
  return totalBytes - usedBytes < LEAST_FREE_BYTES ? failed('full', detail) : passed(detail);
}
