import { type ChildProcess, spawn } from 'node:child_process';

const WHO = 'Mimi Fleet';
const WHY = 'Boards are being updated';
/** ES_CONTINUOUS | ES_SYSTEM_REQUIRED, which lasts as long as the thread. */
const ON_WINDOWS = `
  $power = Add-Type -PassThru -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'
  $power::SetThreadExecutionState(2147483649)
  [Console]::In.ReadToEnd()`;

/** Each holds off idle sleep until its input closes, so none outlasts an engine that is killed. */
function commands(): [string, ...string[]][] {
  if (process.platform === 'darwin') return [['caffeinate', '-i', 'cat']];
  if (process.platform === 'win32') {
    const script = Buffer.from(ON_WINDOWS, 'utf16le').toString('base64');
    return [['powershell.exe', '-NoProfile', '-NonInteractive', '-EncodedCommand', script]];
  }
  return [
    // Asked for apart, as a service or a login over SSH is granted only the first.
    ['systemd-inhibit', '--what=idle', `--who=${WHO}`, `--why=${WHY}`, 'cat'],
    ['systemd-inhibit', '--what=sleep', `--who=${WHO}`, `--why=${WHY}`, 'cat'],
    // GNOME's idle timer goes by its own session's locks.
    ['gnome-session-inhibit', '--inhibit', 'suspend', '--app-id', 'mimifleet', '--reason', WHY, 'cat'],
  ];
}

/** Keeps the computer awake, as a board on trial goes back to its old image unless the app confirms the new one. */
export class StayAwake {
  #holders: ChildProcess[] | undefined;

  set(isWanted: boolean): void {
    if (isWanted) {
      // Where the system has no such command, or refuses, an update that is slept through is tried again.
      this.#holders ??= commands().map(([program, ...args]) =>
        spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'], windowsHide: true }).on(
          'error',
          () => undefined,
        ),
      );
    } else {
      this.#holders?.forEach(({ stdin }) => stdin?.destroy());
      this.#holders = undefined;
    }
  }
}
