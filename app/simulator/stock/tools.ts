import { MOUNT, type StockDevice } from './device.ts';

const PINS = [...Array.from({ length: 18 }, (_, index) => index + 1), 21, 38, 46];
const MAX_EDITED_BYTES = 32_768;
const NOT_FOUND = 'ESP_ERR_NOT_FOUND';

type Input = Record<string, unknown>;
type Tool = (device: StockDevice, input: Input) => string | Buffer;

class ToolFailure extends Error {
  readonly status: string;

  constructor(message: string, status = 'ESP_ERR_INVALID_ARG') {
    super(message);
    this.status = status;
  }
}

function textOf(input: Input, field: string): string {
  const value = input[field];
  if (typeof value !== 'string') throw new ToolFailure(`missing '${field}' field`);
  // It is a C string.
  return value.replace(/\0.*/s, '');
}

function pathOf({ path }: Input): string {
  if (typeof path === 'string' && path.startsWith(MOUNT) && !path.includes('..')) return path;
  throw new ToolFailure("path must start with /spiffs/ and must not contain '..'");
}

function contentOf(device: StockDevice, path: string): Buffer {
  const content = device.read(path);
  if (!content) throw new ToolFailure(`file not found: ${path}`, NOT_FOUND);
  return content;
}

function pinOf({ pin }: Input): number {
  if (typeof pin !== 'number') throw new ToolFailure("'pin' required (integer)");
  if (pin === 19 || pin === 20) {
    const reserved = 'is reserved for ESP32-S3 USB Serial/JTAG (GPIO19/20); choose a different pin';
    throw new ToolFailure(`pin ${pin} ${reserved}`);
  }
  if (!PINS.includes(pin)) throw new ToolFailure(`pin ${pin} is not in allowed list`);
  return pin;
}

/** Reading makes the pin an input, and so releases what it drove. */
function readPin({ hardware }: StockDevice, pin: number): string {
  hardware.pins.set(pin, 'input');
  return hardware.pins.read(pin).level ? 'HIGH' : 'LOW';
}

const FIRST_TOOLS: Record<string, Tool> = {
  get_current_time: ({ hardware }) => new Date(hardware.time.epochMs()).toUTCString(),
  read_file: (device, input) => {
    const content = contentOf(device, pathOf(input));
    return content.subarray(0, content.includes(0) ? content.indexOf(0) : undefined);
  },
  write_file: (device, input) => {
    const path = pathOf(input);
    const content = Buffer.from(textOf(input, 'content'));
    if (!device.write(path, content))
      throw new ToolFailure(`cannot open file for writing: ${path}`, 'ESP_FAIL');
    return `OK: wrote ${content.length} bytes to ${path}`;
  },
  edit_file: (device, input) => {
    const path = pathOf(input);
    const old = Buffer.from(textOf(input, 'old_string'));
    const replacement = Buffer.from(textOf(input, 'new_string'));
    const content = contentOf(device, path);
    if (content.length === 0 || content.length > MAX_EDITED_BYTES) {
      throw new ToolFailure(`file too large or empty (${content.length} bytes)`, 'ESP_ERR_INVALID_SIZE');
    }
    const at = content.indexOf(old);
    if (at < 0) throw new ToolFailure(`old_string not found in ${path}`, NOT_FOUND);
    device.write(
      path,
      Buffer.concat([content.subarray(0, at), replacement, content.subarray(at + old.length)]),
    );
    return `OK: edited ${path} (replaced ${old.length} bytes with ${replacement.length} bytes)`;
  },
  list_dir: (device, { prefix }) => {
    const paths = device.paths(typeof prefix === 'string' ? prefix : MOUNT);
    return paths.map((path) => `${path}\n`).join('') || '(no files found)';
  },
};

const LATER_TOOLS: Record<string, Tool> = {
  ...FIRST_TOOLS,
  gpio_write: ({ hardware }, input) => {
    const pin = pinOf(input);
    if (typeof input['state'] !== 'number') throw new ToolFailure("'state' required (0 or 1)");
    hardware.pins.set(pin, input['state'] ? 1 : 0);
    return `Pin ${pin} set to ${input['state'] ? 'HIGH' : 'LOW'}`;
  },
  gpio_read: (device, input) => `Pin ${pinOf(input)} = ${readPin(device, pinOf(input))}`,
  gpio_read_all: (device) => `GPIO states: ${PINS.map((pin) => `${pin}=${readPin(device, pin)}`).join(', ')}`,
};

export function runTool(device: StockDevice, name: string, json: string): { status: string; output: Buffer } {
  const tools = device.build.later ? LATER_TOOLS : FIRST_TOOLS;
  try {
    const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
    if (!tool) throw new ToolFailure(`unknown tool '${name}'`, NOT_FOUND);
    device.log('I', 'tools', `Executing tool: ${name}`);
    return { status: 'ESP_OK', output: Buffer.from(tool(device, Object(JSON.parse(json)) as Input)) };
  } catch (error) {
    const { status, message } = error instanceof ToolFailure ? error : new ToolFailure('invalid JSON input');
    return { status, output: Buffer.from(`Error: ${message}`) };
  }
}
