#!/usr/bin/env node
import { existsSync } from 'node:fs';

// Checked before anything else is loaded: on an older Node, SQLite's native module crashes the process.
const major = Number.parseInt(process.versions.node);
const entry = new URL('../out/main/mimifleet.js', import.meta.url);

if (major < 24) {
  const isCheckout = existsSync(new URL('../scripts', import.meta.url));
  const hint = isCheckout ? ' In the checkout, `npx mimifleet` uses the Node that `npm ci` installed.' : '';
  refuse(`Mimi Fleet needs Node 24 or later, and this is Node ${process.versions.node}.${hint}`);
} else if (!existsSync(entry)) {
  refuse('Mimi Fleet is not built yet. Run `npm run build` first.');
} else {
  import(entry.href);
}

function refuse(message) {
  if (process.argv.includes('--json'))
    console.log(JSON.stringify({ error: { code: 'unsupported', message } }));
  console.error(`mimifleet: ${message}`);
  process.exitCode = 1;
}
