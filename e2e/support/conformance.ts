import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import {
  type CaseResult,
  LINE_PREFIX,
  type Message,
  type Parameters,
} from '../../firmware/conformance/messages.ts';
import { bundleScript } from '../../scripts/firmware-bundle.ts';
import type { BoardServers, ConformancePeer } from './conformance-peer.ts';

/** Longer than the suite gives one case. */
const SILENCE_LIMIT_MS = 45_000;
const PROMPT_EVERY_MS = 500;

export interface ConformanceOptions extends Pick<
  Parameters,
  'pin' | 'spareSlot' | 'cappedHeap' | 'seesRejections'
> {
  /** The host has been told to trust the peer's `ca`. */
  trustsPeer?: boolean;
  /** Where the peer reaches the board's two servers. */
  servers?: BoardServers;
  onCase?: (result: CaseResult) => void;
}

/** The suite as a script, to run in place of the firmware's bundle. */
export function bundleConformanceSuite() {
  return bundleScript('firmware/conformance/main.ts');
}

/** Runs the suite on the host behind a console. A case whose option is not given is reported as skipped. */
export async function runConformance(
  console: Duplex,
  peer: ConformancePeer,
  options: ConformanceOptions = {},
) {
  const { trustsPeer, servers, onCase, ...permissions } = options;
  if (servers) peer.callBackAt(servers);
  const parameters: Parameters = {
    ...peer.parameters,
    ...permissions,
    trustedHttps: trustsPeer ? peer.trustedHttps : undefined,
    callsBack: servers !== undefined,
  };
  const results: CaseResult[] = [];
  const lines = createInterface({ input: console, crlfDelay: Infinity });
  const silence = setTimeout(() => lines.close(), SILENCE_LIMIT_MS);
  const prompt = setInterval(() => console.write('\n'), PROMPT_EVERY_MS);
  const others: string[] = [];
  let started = false;
  console.write('\n');
  try {
    for await (const line of lines) {
      if (!line.startsWith(LINE_PREFIX)) {
        if (line !== '') others.push(line);
        continue;
      }
      const message: Message = JSON.parse(line.slice(LINE_PREFIX.length));
      if (message.type === 'refused') throw new Error(`The suite refused its parameters: ${message.detail}`);
      if (message.type === 'ready' && results.length > 0) break;
      if (message.type === 'ready' && !started) {
        started = true;
        clearInterval(prompt);
        console.write(`${JSON.stringify(parameters)}\n`);
      } else if (message.type === 'case') {
        const { type, ...result } = message;
        silence.refresh();
        results.push(result);
        onCase?.(result);
      } else if (message.type === 'summary') {
        const total = message.passed + message.failed + message.skipped;
        if (total !== results.length) throw new Error(`The console lost ${total - results.length} results.`);
        return results;
      }
    }
    const place = results.length > 0 ? `after "${results.at(-1)!.name}"` : 'before its first case';
    throw new Error(
      `The host restarted or fell silent ${place}. Its last lines:\n${others.slice(-10).join('\n')}`,
    );
  } finally {
    clearTimeout(silence);
    clearInterval(prompt);
    lines.close();
  }
}
