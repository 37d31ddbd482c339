// Loaded into an engine, which is then killed halfway through the Nth file that it writes in a chosen folder.
import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { isMainThread } from 'node:worker_threads';

const { writeFile } = files;
let writesLeft = Number(process.env.CUT_WRITE);

files.writeFile = async (path, content, options) => {
  const isChosen = isMainThread && String(path).startsWith(process.env.CUT_FOLDER);
  if (!isChosen || --writesLeft > 0) return writeFile(path, content, options);
  await writeFile(path, content.slice(0, content.length / 2), options);
  process.kill(process.pid, 'SIGKILL');
};
syncBuiltinESMExports();
