import assert from 'node:assert';
import { EventEmitter } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Encrypter } from 'age-encryption';
import Sqlite from 'better-sqlite3';
import { pack } from 'tar-stream';
import { FleetError } from '../../../app/api/errors.ts';
import { FORMAT, LABEL_FILE, readBackup } from '../../../app/engine/app-data/contents.ts';
import { isKeptFile } from '../../../app/engine/app-data/layout.ts';
import { answerCalls } from '../../../app/engine/calls/answer-calls.ts';
import { checkParams } from '../../../app/engine/calls/dispatch.ts';
import { Member } from '../../../app/engine/fleet/member.ts';
import { boardQueries } from '../../../app/engine/fleet/queries.ts';
import { blankRecord } from '../../../app/engine/fleet/record.ts';
import { identityOf, readAddress } from '../../../app/engine/process/engine-address.ts';
import { socketChannel } from '../../../app/engine/process/socket-channel.ts';
import { KEY_FILE } from '../../../app/engine/secrets/data-key.ts';
import { DATABASE_FILE, SPARE_FILE } from '../../../app/engine/store/database-files.ts';
import { migrate } from '../../../app/engine/store/migrations.ts';
import { Spare } from '../../../app/engine/store/spare.ts';
import { STATUS } from './samples.ts';
import { inPieces, isA, ofText, type Target } from './target.ts';

const PASSPHRASE = 'passphrase';
const LABEL = { format: FORMAT, version: '1.0.0', madeAt: 1_800_000_000_000, files: 2, bytes: 8 };

function tarOf(label: Buffer | string) {
  const tar = pack();
  const key = Buffer.alloc(32).toString('base64');
  const entries = { [LABEL_FILE]: label, [KEY_FILE]: key, [DATABASE_FILE]: 'rows', 'images/a.bin': 'code' };
  for (const [name, content] of Object.entries(entries)) tar.entry({ name, mtime: new Date(0) }, content);
  tar.finalize();
  return buffer(tar);
}

/** A header's checksum would turn nearly every change to it away at the door. */
function sealTar(input: Buffer) {
  const tar = Buffer.from(input);
  for (let at = 0; at + 512 <= tar.length; at += 512) {
    const header = tar.subarray(at, at + 512);
    if (!header.includes('ustar')) continue;
    const sum = header.fill(' ', 148, 156).reduce((total, byte) => total + byte, 0);
    header.write(`${sum.toString(8).padStart(6, '0')} \0`, 148);
  }
  return tar;
}

const staysInside = (name: string) =>
  assert(resolve('/data', name) === `/data/${name}` && !name.includes('\\'));

/** The changes are made under the cipher, which would refuse them all, with a key that is quick to derive. */
async function restore(tar: Buffer) {
  const encrypter = new Encrypter();
  encrypter.setPassphrase(PASSPHRASE);
  encrypter.setScryptWorkFactor(1);
  writeFileSync('backup', await encrypter.encrypt(gzipSync(tar)));
  // An assertion within the reading would pass for the backup's own error.
  const names: string[] = [];
  await readBackup('backup', PASSPHRASE, async () => async ({ name, content }) => {
    names.push(name);
    await buffer(content as never);
  }).finally(() => names.forEach(staysInside));
}

const db = new Sqlite(':memory:');
migrate(db);
const spare = new Spare(db, '.');
const boards = boardQueries(db);
const port = { path: 'a', identity: 'b' };
boards.save([{ ...blankRecord(STATUS.id), tags: ['lab'], sealedCredential: Buffer.alloc(3), port }]);
db.exec(`INSERT INTO preferences VALUES ('discovery.interfaces', '[["eth0",true]]')`);
await spare.update();
const SPARE = JSON.parse(readFileSync(SPARE_FILE, 'utf8'));
db.exec('DELETE FROM boards; DELETE FROM preferences');

mkdirSync('socket', { recursive: true });

async function overSocket(input: Buffer) {
  const socket = Object.assign(new EventEmitter(), {
    writable: true,
    setEncoding: () => socket,
    write: (line: string) => assert.equal(line.indexOf('\n'), line.length - 1),
    end: () => socket.emit('close'),
  });
  const channel = socketChannel(socket as never);
  const lines: string[] = [];
  channel.onMessage((line) => lines.push(line));
  answerCalls(channel, (_method, params) => checkParams('search.query', params));
  const text = Buffer.from(`${input.toString('latin1')}\n`, 'latin1');
  for (const piece of inPieces(text)) socket.emit('data', piece.toString('latin1'));
  assert.deepEqual(lines, input.toString('latin1').split('\n'));
  await new Promise(setImmediate);
}

/** What the app writes for itself, and may find damaged. */
export const OWN_FILES: Record<string, Target> = {
  "a backup's label": {
    shape: 'json',
    seeds: [LABEL],
    cost: 4,
    run: async (input) => restore(await tarOf(input)),
    refuses: isA(FleetError),
  },
  "a backup's entries": {
    shape: 'fields',
    seeds: [await tarOf(JSON.stringify(LABEL))],
    cost: 4,
    run: (input) => restore(sealTar(input)),
    refuses: isA(FleetError),
  },
  "a backup's entry names": ofText(['images/a.bin', 'backups/020000000001/1.gz'], (name) => {
    if (isKeptFile(name)) staysInside(name);
  }),
  [SPARE_FILE]: {
    shape: 'json',
    seeds: [SPARE],
    cost: 2,
    run(input) {
      writeFileSync(SPARE_FILE, input);
      db.exec('BEGIN');
      try {
        spare.putBack({ isSalvaged: true });
        for (const record of boards.all()) record.tags.map((tag) => [tag.trim(), new Member(record, true)]);
        for (const value of db.prepare('SELECT value FROM preferences').pluck().all()) JSON.parse(value);
      } finally {
        db.exec('ROLLBACK');
      }
    },
  },
  // Whatever it gives is deleted once its engine is dead.
  'engine.address': ofText(['./socket/engine'], (path) => {
    writeFileSync('engine.address', `${path}\n${identityOf('.')}`);
    assert.equal(basename(readAddress('.') ?? 'engine'), 'engine');
  }),
  "the engine's socket": {
    shape: 'json',
    seeds: [
      { t: 'q', i: 'a', m: 'call', a: ['search.query', { text: 'tea', limit: 5 }] },
      { t: 's', i: 'a', r: null, e: { message: 'no' } },
    ],
    cost: 2,
    run: overSocket,
  },
};
