import { protocol } from 'electron';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { PAGE_FOLDER } from '../engine/own-files.ts';

const SCHEME = 'app';
/** Not `file:`, whose pages could read every file of the user's. Unsaved drafts are stored under it, so it stays. */
export const PAGE_ORIGIN = `${SCHEME}://mimifleet`;
export const PAGE_URL = `${PAGE_ORIGIN}/index.html`;

const PAGE_FILE = new RegExp(`^${PAGE_ORIGIN}/(index\\.html|assets/\\w[\\w.-]*)$`);
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** Call it before Electron is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built page, and nothing beside it. */
export function servePage(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const path = PAGE_FILE.exec(url)?.[1];
    const body = path && (await readFile(new URL(path, PAGE_FOLDER)).catch(() => null));
    if (!body) return new Response(null, { status: 404 });
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    return new Response(body, { headers: { 'Content-Type': type, 'X-Content-Type-Options': 'nosniff' } });
  });
}
