import { type ChildProcess, spawn } from 'node:child_process';

const WHY = 'Boards are being updated';
/** ES_CONTINUOUS | ES_SYSTEM_REQUIRED, which lasts as long as the thread. */
const ON_WINDOWS = `
  $power = Add-Type -PassThru -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'
  $power::SetThreadExecutionState(2147483649)
  [Console]::In.ReadToEnd()`;

/** Each holds off idle sleep until its input closes, so none outlasts an engine that is killed. */
function command(): [string, string[]] {
  if (process.platform === 'darwin') return ['caffeinate', ['-i', 'cat']];
  if (process.platform === 'win32') {
    return [
      'powershell.exe',
      ['-NoProfile', '-EncodedCommand', Buffer.from(ON_WINDOWS, 'utf16le').toString('base64')],
    ];
  }
  return ['systemd-inhibit', ['--what=idle:sleep', '--who=Mimi Fleet', `--why=${WHY}`, 'cat']];
}

/** Keeps the computer awake, as a board on trial goes back to its old image unless the app confirms the new one. */
export class StayAwake {
  #holder: ChildProcess | undefined;

  set(isWanted: boolean): void {
    if (isWanted) {
      // Where the system has no such command, or refuses, an update that is slept through is tried again.
      this.#holder ??= spawn(...command(), { stdio: ['pipe', 'ignore', 'ignore'], windowsHide: true }).on(
        'error',
        () => undefined,
      );
    } else {
      this.#holder?.stdin?.destroy();
      this.#holder = undefined;
    }
  }
}
