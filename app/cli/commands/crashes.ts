import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import type { Board } from '../../api/records.ts';
import type { CrashDetail } from '../../api/telemetry-records.ts';
import { parseNumber, parsePath } from '../arguments.ts';
import { BOARDS_HELP, namesOf, selectBoards } from '../boards.ts';
import { readUpload } from '../local-file.ts';
import { answer, connect } from '../session.ts';
import { formatTime, indent, MISSING, oneLine, table } from '../text.ts';
import { logDescriber } from './logs.ts';

export function addCrashes(program: Command): void {
  const crashes = program.command('crashes').description('Show crashes, grouped by cause');
  const list = crashes
    .command('list', { isDefault: true })
    .description('List the causes, the most recent first')
    .argument('[boards]', BOARDS_HELP, 'all')
    .option('--cause <cause>', 'list the crashes of this cause instead')
    .action(async (selector: string, { cause }: { cause?: string }) => {
      const client = await connect(list);
      const boards = await selectBoards(client, selector, 'tried');
      await (cause ? listCrashes(list, client, boards, cause) : listCauses(list, client, boards));
    });
  const show = crashes
    .command('show')
    .description("Show a crash's stack and the last lines before it")
    .argument('<crash>', 'its number', parseNumber)
    .action(async (id: number) => {
      const client = await connect(show);
      const crash = await client.call('crashes.get', { id });
      const nameOf = namesOf(await client.call('fleet.list', {}));
      answer(show, crash, describeCrash(crash, nameOf(crash.boardId)));
    });
  const addMap = crashes
    .command('add-map')
    .description("Keep a firmware's source map, so that its crashes show source lines")
    .argument('<file>', 'bundle.js.map, from its release folder', parsePath)
    .action(async (path: string) => {
      const data = await readUpload(path);
      const added = await (await connect(addMap)).call('crashes.addMap', { data });
      answer(addMap, added, [`Kept the source map of script ${added.bundleHash}.`]);
    });
}

async function listCauses(command: Command, client: FleetClient, boards: Board[]): Promise<void> {
  const groups = await client.call('crashes.groups', { boardIds: boards.map(({ id }) => id) });
  const rows = groups.map(({ signature, latest, count, boardIds }) => [
    ...[signature, count, boardIds.length, latest.id].map(String),
    formatTime(latest.at),
    latest.summary || latest.reason,
  ]);
  const lines = table([['CAUSE', 'CRASHES', 'BOARDS', 'LATEST', 'AT', 'SUMMARY'], ...rows], [1, 2, 3]);
  answer(command, groups, rows.length > 0 ? lines : ['No crashes.']);
}

async function listCrashes(
  command: Command,
  client: FleetClient,
  boards: Board[],
  signature: string,
): Promise<void> {
  const nameOf = namesOf(boards);
  const crashes = await client.call('crashes.list', { signature, boardIds: boards.map(({ id }) => id) });
  const rows = crashes.map(({ id, boardId, at, version }) => [
    String(id),
    nameOf(boardId),
    formatTime(at),
    version ?? MISSING,
  ]);
  const lines = table([['CRASH', 'BOARD', 'AT', 'VERSION'], ...rows], [0]);
  answer(command, crashes, rows.length > 0 ? lines : [`No crashes have the cause ${signature}.`]);
}

function describeCrash(crash: CrashDetail, name: string): string[] {
  const { at, reason, summary, version, frames, mapping, bundleHash, lastLines } = crash;
  const stack = frames.map(({ text, source }) =>
    source ? `${source.file}:${source.line}:${source.column}  ${source.code ?? ''}` : text,
  );
  const noMap = bundleHash
    ? `There is no source map for script ${bundleHash}. \`mimifleet crashes add-map\` adds one.`
    : 'It is not known which script crashed, so its frames cannot be mapped to source.';
  return [
    `${name}, ${formatTime(at)}, version ${version ?? 'unknown'}, reset by ${reason}`,
    ...(summary ? [oneLine(summary)] : []),
    ...stack.map((frame) => indent(oneLine(frame))),
    ...(mapping === 'missing' ? [noMap] : []),
    ...(lastLines.length > 0 ? ['', 'Last lines before it:'] : []),
    ...lastLines.map(logDescriber([])).map(indent),
  ];
}
