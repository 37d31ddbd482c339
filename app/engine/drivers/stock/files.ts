import type { BoardParams } from '../../../../firmware/protocol/methods.ts';
import type { FileEntry } from '../../../../firmware/protocol/records.ts';
import { FleetError } from '../../../api/errors.ts';
import { FLASH_SIZE } from '../../../formats/partition-table.ts';
import { sha256Of } from '../../sha256.ts';
import { toUtf8 } from '../serial/console-text.ts';
import { sentFault } from '../traffic.ts';
import { lineProblem, toolLine } from './quoting.ts';
import type { StockShell } from './shell.ts';
import { MEMORY_PATH, MOUNT, uploadLines } from './upload.ts';

/** Stock cuts output at this length without a word, so content that reaches it is not known to be whole. */
const CUT_AT = 4095;
/** Above this, `edit_file` refuses to add the next piece. */
const MAX_SKILL_BYTES = 32_000;
/** Any other file may hold a NUL, at which `read_file` stops. */
const TEXT_FILE = /\.(md|txt|json|jsonl|csv|log)$/i;
const SKILL = /^skills\/([!-~]+\.md)$/;

/** Null: there is no such file. `unreadable`: the console cannot give it whole. */
type Content = Buffer | null | 'unreadable';

/** The files that stock's console can give whole. The rest need a read of the flash. */
export class StockFiles {
  /** Those that the last listing left out. */
  unreadable: string[] = [];
  readonly #shell: StockShell;
  readonly #hasTools: boolean;
  /** By command, since the last listing began; and those of the listing before. */
  #outputs = new Map<string, string>();
  #lastOutputs = new Map<string, string>();
  #outputBytes = 0;
  #listed = new Map<string, Buffer>();

  constructor(shell: StockShell) {
    this.#shell = shell;
    this.#hasTools = shell.commands.has('tool_exec');
  }

  /** Stock gives neither sizes nor hashes, so a listing reads every file. */
  async list(): Promise<FileEntry[]> {
    const listed = new Map<string, Buffer>();
    const unreadable: string[] = [];
    [this.#lastOutputs, this.#outputs, this.#outputBytes] = [this.#outputs, new Map<string, string>(), 0];
    for (const path of await this.#paths()) {
      if (this.#outputBytes > FLASH_SIZE) throw sentFault('more files than a flash holds');
      const content = await this.#read(path);
      if (content === 'unreadable') unreadable.push(path);
      else if (content) listed.set(path, content);
    }
    [this.#listed, this.unreadable] = [listed, unreadable];
    return [...listed].map(([path, data]) => ({ path, size: data.length, sha256: sha256Of(data) }));
  }

  listedBytes({ path, offset, length }: BoardParams<'files.read'>): Buffer {
    const content = this.#listed.get(path);
    if (!content) throw new FleetError('not-found', `The console gives no file ${path}.`);
    return content.subarray(offset, offset + length);
  }

  /** Writes only what can be read back, over only what could be kept. */
  async write({ path, size, baseSha256 }: BoardParams<'files.write'>, data: Uint8Array): Promise<void> {
    const limit = this.#skillName(path) ? MAX_SKILL_BYTES : CUT_AT - 1;
    if (size > limit) throw refusal(`${path} is ${size} bytes long, and stock's console carries ${limit}`);
    if (this.#hasTools ? !TEXT_FILE.test(path) : path !== MEMORY_PATH) {
      throw refusal(`This console writes only ${this.#hasTools ? 'text files' : MEMORY_PATH}`);
    }
    const lines = uploadLines(path, data, this.#hasTools);
    const present = await this.#read(path);
    if (present === 'unreadable') {
      throw refusal(`The board's ${path} is too long for its console to read, so replacing it would lose it`);
    }
    if (baseSha256 !== undefined && baseSha256 !== (present && sha256Of(present))) {
      throw new FleetError('conflict', `${path} has changed on the board.`);
    }
    for (const line of lines) await this.#shell.expect(line, /^OK: |MEMORY\.md updated/m);
    const written = (await this.#read(path)) ?? Buffer.alloc(0);
    if (written === 'unreadable' || !written.equals(data)) {
      throw new FleetError(
        'conflict',
        `${path} did not read back as written. The board's flash may be full.`,
      );
    }
  }

  async #paths(): Promise<string[]> {
    if (!this.#hasTools) return [MEMORY_PATH];
    const all = await this.#listDir(MOUNT);
    // A listing is cut too, most often by chats, so the folders that matter most are then asked for apart.
    const folders = all.cut ? ['config/', 'memory/MEMORY', 'skills/', 'memory/'] : [];
    for (const folder of folders) all.paths.push(...(await this.#listDir(MOUNT + folder)).paths);
    return [...new Set(all.paths)];
  }

  async #listDir(prefix: string): Promise<{ paths: string[]; cut: boolean }> {
    const output = toolResult(await this.#output(toolLine('list_dir', { prefix }))) ?? '';
    const lines = output.slice(0, CUT_AT).split('\n').slice(0, -1);
    const paths = lines
      .filter((line) => line.startsWith(MOUNT))
      .map((line) => toUtf8(line.slice(MOUNT.length)));
    return { paths, cut: output.length >= CUT_AT };
  }

  async #read(path: string): Promise<Content> {
    const skill = this.#skillName(path);
    if (skill) {
      const output = await this.#output(`skill_show ${skill}`);
      return toContent(
        /^=== .* ===\n([^]*)\n={12}\n$/.exec(output)?.[1],
        output.includes('Skill not found'),
        Infinity,
      );
    }
    if (!this.#hasTools) {
      const output = await this.#output('memory_read');
      return toContent(
        /^=== MEMORY.md ===\n([^]*)\n={17}\n$/.exec(output)?.[1],
        output.includes('or not found'),
      );
    }
    const line = toolLine('read_file', { path: MOUNT + path });
    if (!TEXT_FILE.test(path) || lineProblem(line)) return 'unreadable';
    const output = await this.#output(line);
    return toContent(toolResult(output), output.startsWith('tool_exec status: ESP_ERR_NOT_FOUND'));
  }

  /** Skills alone can be read at any length, if their name passes as a plain word. */
  #skillName(path: string): string | null {
    const name = this.#shell.commands.has('skill_show') ? SKILL.exec(path)?.[1] : undefined;
    return name && !/^-|\.\.|["/\\]/.test(name) ? name : null;
  }

  async #output(line: string): Promise<string> {
    const output = await this.#shell.readExactly(
      line,
      this.#outputs.get(line) ?? this.#lastOutputs.get(line),
    );
    this.#outputs.set(line, output);
    this.#outputBytes += output.length;
    return output;
  }
}

function toolResult(output: string): string | undefined {
  const result = /^tool_exec status: ESP_OK\n([^]*)\n$/.exec(output)?.[1];
  return result === '(empty)' ? '' : result;
}

function toContent(raw: string | undefined, missing: boolean, cutAt = CUT_AT): Content {
  if (raw === undefined) return missing ? null : 'unreadable';
  return raw.length >= cutAt ? 'unreadable' : Buffer.from(raw, 'latin1');
}

function refusal(cause: string): FleetError {
  return new FleetError('unsupported', `${cause}. Managed firmware has no such limit.`);
}
