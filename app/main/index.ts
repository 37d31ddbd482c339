import { app } from 'electron';
import { runCommand } from './command.ts';
import { runDesktop } from './desktop.ts';

if (app.commandLine.hasSwitch('command')) runCommand();
else runDesktop();
