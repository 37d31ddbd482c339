import { Command, Option } from 'commander';
import { parseInterface, parsePath } from './arguments.ts';
import { addAdopt } from './commands/adopt.ts';
import { addAlerts } from './commands/alerts.ts';
import { addBackup, addBackups } from './commands/backup.ts';
import { addBlink } from './commands/blink.ts';
import { addChat } from './commands/chat.ts';
import { addConfig } from './commands/config.ts';
import { addConsole } from './commands/console.ts';
import { addCopy } from './commands/copy.ts';
import { addCrashes } from './commands/crashes.ts';
import { addData } from './commands/data.ts';
import { addDemo } from './commands/demo.ts';
import { addDiagnostics } from './commands/diagnostics.ts';
import { addDoctor } from './commands/doctor.ts';
import { addErase } from './commands/erase.ts';
import { addFiles } from './commands/files.ts';
import { addFirmware } from './commands/firmware.ts';
import { addFlash } from './commands/flash.ts';
import { addGpio } from './commands/gpio.ts';
import { addArchive, addForget, addPairings, addReset } from './commands/handover.ts';
import { addHeap } from './commands/heap.ts';
import { addImport } from './commands/import.ts';
import { addInbox } from './commands/inbox.ts';
import { addInspect } from './commands/inspect.ts';
import { addInterfaces } from './commands/interfaces.ts';
import { addList } from './commands/list.ts';
import { addLogs } from './commands/logs.ts';
import { addMigrate, addUnmigrate } from './commands/migrate.ts';
import { addModels } from './commands/models.ts';
import { addMove } from './commands/move.ts';
import { addName } from './commands/name.ts';
import { addProfile } from './commands/profile.ts';
import { addQueued } from './commands/queued.ts';
import { addRestore } from './commands/restore.ts';
import { addRetention } from './commands/retention.ts';
import { addRollout } from './commands/rollout.ts';
import { addPorts } from './commands/ports.ts';
import { addRoster } from './commands/roster.ts';
import { addScan } from './commands/scan.ts';
import { addSchedule } from './commands/schedule.ts';
import { addSearch } from './commands/search.ts';
import { addServe } from './commands/serve.ts';
import { addSetup } from './commands/setup.ts';
import { addSim } from './commands/sim.ts';
import { addSkills } from './commands/skills.ts';
import { addSync } from './commands/sync.ts';
import { addTag } from './commands/tag.ts';
import { addUpdate } from './commands/update.ts';
import { addWifi } from './commands/wifi.ts';
import { note } from './output.ts';
import manifest from '../../package.json' with { type: 'json' };

/** A command's file loads the engine or the simulator only once it runs, so that start-up stays quick. */
const GROUPS = {
  'Fleet:': [addList, addAdopt, addName, addTag, addPorts, addScan, addInterfaces, addServe],
  'Boards:': [addChat, addInbox, addGpio, addConfig, addQueued, addConsole],
  'Monitoring:': [addAlerts, addCrashes, addHeap, addLogs, addRetention],
  'Set-up:': [addSetup, addDoctor, addProfile, addWifi, addModels, addBlink, addRoster],
  'Handing on:': [addPairings, addForget, addReset, addArchive],
  'Memory:': [addSync, addFiles, addSearch, addSkills, addSchedule, addCopy, addMove, addErase, addImport],
  'Firmware:': [addUpdate, addRollout, addFirmware, addInspect],
  'Over USB:': [addFlash, addMigrate, addUnmigrate, addBackup, addBackups, addRestore],
  'The app itself:': [addData, addDiagnostics],
  'Without a board:': [addDemo, addSim],
};

const FOOTER = `
BOARD is a name or an id. BOARDS is also "tag:NAME" or "all", or several joined by commas.
Exit status: 0 done, 1 failed, 2 wrong usage or a confirmation is needed.

Examples:
  mimifleet demo
  mimifleet adopt all
  mimifleet chat kitchen "Remember that the bins go out on Tuesday"
  mimifleet files cat kitchen memory/MEMORY.md`;

export function createProgram(): Command {
  // Commander prints it as soon as it meets the option, before it has seen a later `--json`.
  const version = process.argv.includes('--json')
    ? JSON.stringify({ version: manifest.version })
    : manifest.version;
  const program = new Command('mimifleet')
    .description('Find, update and look after MimiClaw boards.')
    .addOption(new Option('--data <dir>', 'the data folder').env('MIMIFLEET_DATA').argParser(parsePath))
    .addOption(
      new Option('--interface <address>', 'confine discovery to the interface with this address')
        .env('MIMIFLEET_INTERFACE')
        .argParser(parseInterface),
    )
    .option('--json', 'print JSON')
    .option('--yes', 'agree to what needs confirmation')
    .version(version, '--version', 'print the version')
    .helpOption('-h, --help', 'show help')
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '').trim()}`,
    })
    .configureOutput({ outputError: (text) => note(text.replace(/^error:/, 'mimifleet:').trimEnd()) })
    .addHelpText('after', FOOTER)
    .exitOverride();
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  program.commandsGroup('Help:').helpCommand('help [command]', 'Show how a command is used');
  showUsageAfterErrors(program, program.name());
  return program;
}

function showUsageAfterErrors(command: Command, path: string): void {
  command.showHelpAfterError(`Usage: ${path} ${command.usage()}\nAdd --help for more.`);
  for (const inner of command.commands) showUsageAfterErrors(inner, `${path} ${inner.name()}`);
}
