// Builds the package whenever npm installs or packs its source. It is JavaScript, as any Node may run it.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const { env } = process;
// A global install brings no development dependencies, among which is a newer Node.
const hasTools = existsSync('node_modules');
// That of npm, which leaves out the bundler's binary on a Node that the bundler does not support.
const node = /node\/v(\S+)/.exec(env.npm_config_user_agent)[1];
const isBelow = (version) => node.localeCompare(version, 'en', { numeric: true }) < 0;

if (isBelow(hasTools ? '20.19' : '24')) {
  refuse(`Mimi Fleet needs Node 24 or later, and this is Node ${node}.`);
} else if (!hasTools && env._PACOTE_NO_PREPARE_ && env.npm_config_install_links !== 'true') {
  // npm would link to its temporary clone, and then delete that.
  refuse('To install globally from a git URL, add --install-links.');
} else {
  const run = (command) => execSync(command, { stdio: 'inherit' });
  if (!hasTools) run('npm ci --global=false --location=project --prefix=. --include=dev --ignore-scripts');
  run('npm run --silent build');
}

function refuse(message) {
  console.error(`mimifleet: ${message}`);
  process.exitCode = 1;
}
