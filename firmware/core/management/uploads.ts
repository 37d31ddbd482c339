import { MAX_CHUNK_BYTES } from '../../protocol/constants.ts';
import { BoardError } from '../../protocol/errors.ts';
import type { BoardParams } from '../../protocol/methods.ts';
import type { Board } from '../board/board.ts';
import type { Call, Client } from '../board/calls.ts';
import { unlessDamaged } from '../board/damaged-file.ts';
import type { Draft } from '../board/files.ts';

type Piece = BoardParams<'files.write'>;

interface Upload {
  draft: Draft;
  received: number;
}

const MAX_UPLOADS_PER_CLIENT = 8;

/** Files on their way in. One that is refused or abandoned leaves nothing behind. */
export class Uploads {
  readonly #board: Board;
  readonly #byClient = new WeakMap<Client, Map<string, Upload>>();

  constructor(board: Board) {
    this.#board = board;
  }

  receive(piece: Piece, call: Call): void {
    const uploads = this.#uploadsOf(call.client);
    let upload = uploads.get(piece.path);
    uploads.delete(piece.path);
    try {
      if (piece.offset === 0) {
        upload?.draft.discard();
        upload = this.#begin(piece, uploads.size);
      }
      if (upload?.received !== piece.offset) {
        throw new BoardError(
          'invalid',
          `A piece of ${piece.path} came out of order. Start again from offset 0.`,
        );
      }
      upload.received += call.attachment.length;
      if (call.attachment.length > MAX_CHUNK_BYTES || upload.received > piece.size) {
        throw new BoardError(
          'invalid',
          `A piece of ${piece.path} is over ${MAX_CHUNK_BYTES} bytes or passes the file's size.`,
        );
      }
      upload.draft.add(call.attachment);
      if (upload.received < piece.size) uploads.set(piece.path, upload);
      else this.#commit(upload.draft, piece, call.by);
    } catch (error) {
      upload?.draft.discard();
      throw error;
    }
  }

  #begin(piece: Piece, others: number): Upload {
    if (others >= MAX_UPLOADS_PER_CLIENT) {
      throw new BoardError('busy', `The board takes ${MAX_UPLOADS_PER_CLIENT} files at a time.`);
    }
    this.#requireBase(piece);
    this.#board.files.requireRoom(piece.size);
    return { draft: this.#board.files.draft(piece.path), received: 0 };
  }

  #commit(draft: Draft, piece: Piece, by: string): void {
    if (draft.sha256() !== piece.sha256) {
      throw new BoardError(
        'invalid',
        `${piece.path} arrived with another hash than was given, and was not stored.`,
      );
    }
    this.#requireBase(piece);
    draft.commit();
    this.#board.log.info('files', `${piece.path} written by ${by} (${piece.size} bytes)`);
  }

  /** A file that already has the new content is no conflict: the answer to an earlier try was lost. */
  #requireBase({ path, sha256, baseSha256 }: Piece): void {
    if (baseSha256 === undefined) return;
    const { files } = this.#board;
    const present = (): string | null => (files.size(path) === null ? null : files.sha256(path));
    // Nor is a damaged file, or it could never be restored.
    if (unlessDamaged(() => ![baseSha256, sha256].includes(present()))) {
      throw new BoardError('conflict', `${path} has changed on the board since this edit began.`);
    }
  }

  #uploadsOf(client: Client): Map<string, Upload> {
    const known = this.#byClient.get(client);
    if (known) return known;
    const uploads = new Map<string, Upload>();
    this.#byClient.set(client, uploads);
    client.onClose(() => uploads.forEach(({ draft }) => draft.discard()));
    return uploads;
  }
}
