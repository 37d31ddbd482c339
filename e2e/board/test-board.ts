import type { Duplex } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { type CaseResult, LINE_PREFIX } from '../../firmware/conformance/messages.ts';
import { GATEWAY_PORT, MANAGEMENT_PORT } from '../../firmware/protocol/constants.ts';
import { bundleScript } from '../../scripts/firmware-bundle.ts';
import { startConformancePeer } from '../support/conformance-peer.ts';
import { runConformance } from '../support/conformance.ts';
import { ConsoleClient } from './console-client.ts';
import { sendImage, withScript } from './send-image.ts';
import { CRASH_BYTE, CRASH_MESSAGE } from './trial-crash.ts';

/** The firmware lets a running turn end before it restarts. */
const RESTART_LIMIT_MS = 5 * 60_000;
const ANSWER_LIMIT_MS = 5000;

export interface BoardTestOptions {
  /** Any image of the firmware that the board would accept. The one that it runs is quickest to send. */
  image: Buffer;
  /** An address of this computer that the board can reach. */
  address: string;
  pin?: number;
  report: (result: CaseResult) => void;
}

async function readOwnerData(client: ConsoleClient) {
  const { files } = await client.call('files.list', {});
  const { settings } = await client.call('settings.get', {});
  return { files, settings };
}

/** A virtual board's servers are on ports that its console does not tell. */
async function findServers(client: ConsoleClient) {
  const host = await client.ask('wifi_status\r', (line) => /^IP: ([\d.]+)$/.exec(line)?.[1], ANSWER_LIMIT_MS);
  if (!host || host === '0.0.0.0') throw new Error('The board must be on Wi-Fi for this test.');
  return { host, port: MANAGEMENT_PORT, gatewayPort: GATEWAY_PORT };
}

/**
 * Runs the conformance suite on a board as an update on trial, then crashes it and checks the rollback.
 * The image is never confirmed, so the board returns to its own firmware even if this is cut short.
 */
export async function testBoard(stream: Duplex, { image, address, pin, report }: BoardTestOptions) {
  const trialImage = withScript(image, await bundleScript('e2e/board/trial-script.ts'));
  const client = new ConsoleClient(stream);
  const before = await client.status();
  const data = await readOwnerData(client);
  if (data.files.some(({ path }) => path.startsWith('conformance/'))) {
    throw new Error('The board has files under conformance/, which the suite would remove.');
  }
  const servers = before.virtual ? undefined : await findServers(client);

  const peer = await startConformancePeer(address);
  let sha256: string;
  try {
    sha256 = await sendImage(client, trialImage);
    if (!(await client.ask('', (line) => line.startsWith(LINE_PREFIX) || undefined, RESTART_LIMIT_MS))) {
      throw new Error('The board did not start the suite.');
    }
    const abilities = { cappedHeap: true, seesRejections: !before.virtual };
    await runConformance(stream, peer, { ...abilities, pin, servers, onCase: report });
  } finally {
    stream.write(Uint8Array.of(CRASH_BYTE));
    await peer.close();
  }

  const { imageSha256, onTrial, rollback } = await client.status();
  const check = (name: string, actual: unknown, expected: unknown) =>
    report(
      isDeepStrictEqual(actual, expected)
        ? { name, outcome: 'passed' }
        : { name, outcome: 'failed', detail: `found ${JSON.stringify(actual)}` },
    );
  check('the board returns to its own image', [imageSha256, onTrial], [before.imageSha256, false]);
  check('the rollback names the image and its crash', rollback, {
    sha256,
    cause: 'crash',
    detail: `Error: ${CRASH_MESSAGE}`,
  });
  const after = await readOwnerData(client);
  // The agent may have added to a file in the moments that it ran.
  const lost = data.files.filter(
    (was) =>
      !after.files.some((is) => is.path === was.path && (is.sha256 === was.sha256 || is.size > was.size)),
  );
  check("the owner's files are all there", lost, []);
  check("the owner's settings are the same", after.settings, data.settings);
}
