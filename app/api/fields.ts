import { z } from 'zod';
import { MAX_UPLOAD_BYTES } from './limits.ts';

export const boardId = z.string().regex(/^[0-9a-f]{12}$/);
export const sha256 = z.string().regex(/^[0-9a-f]{64}$/);
/** Bytes, in base64. */
export const data = z.string().max(Math.ceil(MAX_UPLOAD_BYTES / 3) * 4, 'is larger than any flash dump');
export const boardIds = z.array(boardId);
export const port = z.string().max(1024);
export const dryRun = z.boolean().optional();
export const none = z.object({});
export const board = z.object({ boardId });
export const file = board.extend({ path: z.string().max(1024) });
