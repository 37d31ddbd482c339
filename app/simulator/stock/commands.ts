import { MOUNT, type StockDevice } from './device.ts';
import type { StockCommand } from './shell.ts';
import { runTool } from './tools.ts';

const MEMORY = `${MOUNT}memory/MEMORY.md`;
const SKILLS = `${MOUNT}skills/`;
const OUTPUT_BYTES = 4095;

export function boardCommands(device: StockDevice): Record<string, StockCommand> {
  const say = (...parts: (string | Buffer)[]): true => {
    device.print(...parts, '\n');
    return true;
  };
  const fail = (text: string): false => !say(text);
  const plain = (text: () => string): StockCommand => ({ hint: '', run: () => say(text()) });
  return {
    wifi_status: plain(() =>
      device.online
        ? `WiFi connected: yes\nIP: ${device.hardware.address}`
        : 'WiFi connected: no\nIP: 0.0.0.0',
    ),
    heap_info: plain(() => {
      // Made up, as no real heap stands behind the stand-in.
      const internal = 142_000 - 1600 * device.hardware.tcp.connectionCount;
      const psram = 8_210_000;
      return `Internal free: ${internal} bytes\nPSRAM free:    ${psram} bytes\nTotal free:    ${internal + psram} bytes`;
    }),
    memory_read: {
      hint: '',
      run: () => {
        const content = device.read(MEMORY)?.subarray(0, OUTPUT_BYTES);
        return content?.length
          ? say('=== MEMORY.md ===\n', content, `\n${'='.repeat(17)}`)
          : say('MEMORY.md is empty or not found.');
      },
    },
    memory_write: {
      hint: '<content>',
      run: ([content = '']) => {
        device.write(MEMORY, Buffer.from(content));
        return say('MEMORY.md updated.');
      },
    },
    session_list: {
      hint: '',
      run: () => {
        const names = device.paths(`${MOUNT}sessions/`).map((path) => path.split('/').at(-1) ?? '');
        say('Sessions:');
        for (const name of names) device.log('I', 'session', `  Session: ${name}`);
        if (names.length === 0) device.log('I', 'session', '  No sessions found');
        return true;
      },
    },
    session_clear: {
      hint: '<chat_id>',
      run: ([chatId = '']) => {
        const name = `sessions/tg_${chatId}.jsonl`;
        if (!device.hardware.files.get(name)) return say('Session not found.');
        device.hardware.files.delete(name);
        return say('Session cleared.');
      },
    },
    skill_list: {
      hint: '',
      later: true,
      run: () => {
        const rows = device.paths(SKILLS).map((path) => {
          const [title = '', ...rest] = (device.read(path)?.toString() ?? '').split('\n');
          const end = rest.findIndex((line) => line === '' || line.startsWith('##'));
          const description = (end < 0 ? rest : rest.slice(0, end)).join(' ').slice(0, 255);
          return `- **${title.replace(/^# /, '')}**: ${description} (read with: read_file ${path})\n`;
        });
        if (rows.length === 0) return say(`No skills found under ${SKILLS}.`);
        device.print('=== Skills ===\n', Buffer.from(rows.join('')).subarray(0, OUTPUT_BYTES));
        return true;
      },
    },
    skill_show: {
      hint: '<name>',
      later: true,
      run: ([name = '']) => {
        if (!name || /\.\.|[/\\]/.test(name)) return fail('Invalid skill name.');
        const path = SKILLS + (name.endsWith('.md') ? name : `${name}.md`);
        const content = device.read(path);
        return content
          ? say(`=== ${path} ===\n`, content, `\n${'='.repeat(12)}`)
          : fail(`Skill not found: ${path}`);
      },
    },
    tool_exec: {
      hint: '<name> [json]',
      later: true,
      run: ([name, json = '{}']) => {
        if (name === undefined) return fail('Usage: tool_exec <name> [json]');
        const { status, output } = runTool(device, name, json);
        device.print(`tool_exec status: ${status}\n`);
        if (device.hardware.options.stockChatter) device.log('W', 'wifi', 'Beacon timeout');
        say(output.length > 0 ? output.subarray(0, OUTPUT_BYTES) : '(empty)');
        return status === 'ESP_OK';
      },
    },
    restart: {
      hint: '',
      run: () => {
        say('Restarting...');
        device.loop.output(device.restart);
        return true;
      },
    },
  };
}
