import type { Answer, Call, Prompt } from './script.ts';

const LABEL = '\n\n*Scripted demo model. Your own boards use the model that you choose.*';
const MEMORY_PATH = 'memory/MEMORY.md';

const HELP = `I follow a script, but the board runs its real tools for me. Try:

- Remember that the plants need water on Friday
- Turn on pin 4
- Read pin 4
- What do you remember?
- What time is it?`;

/** One request found in a message: a tool call, and what to say of its result. */
interface Task extends Call {
  say: (result: string) => string;
}

const SET_PIN =
  /\b(?:set|turn|switch|drive)\s+(?:(on|off)\s+)?(?:pin|gpio)\s*(\d+)(?:\s+(?:to\s+)?(high|low|on|off|1|0)\b)?/gi;
const READ_PIN = /\b(?:read|check|is)\s+(?:pin|gpio)\s*(\d+)/gi;
const RECALL = /\bwhat\s+(?:do|did|can)\s+you\s+(?:remember|know)\b[^.?!]*/i;
const TIME = /\bwhat(?:'s|’s|\s+is)?\s+(?:the\s+)?(?:time|date|day)\b[^.?!]*|^\s*(?:the\s+)?time\W*$/i;
/** What joins two requests, once the second is taken out. */
const JOINER = /(?:[\s,.;!?]|\b(?:and|then|also|please)\b)*$/i;

function oneCall(name: string, input: object, say = (result: string): string => `${result}.`): Task {
  return { name, input, say };
}

function remember(fact: string): Task {
  const input = { path: MEMORY_PATH, content: `- ${fact}\n`, append: true };
  return oneCall('write_file', input, () => `I wrote to MEMORY.md that ${fact}.`);
}

function recall(memory: string): string {
  const facts = memory.split('\n').filter((line) => line.startsWith('- '));
  return facts.length > 0 ? `MEMORY.md says:\n\n${facts.join('\n')}` : 'MEMORY.md holds no facts yet.';
}

function findTasks(text: string): Task[] {
  const tasks: Task[] = [];
  for (const [, before, pin, after] of text.matchAll(SET_PIN)) {
    const level = before ?? after;
    if (level)
      tasks.push(oneCall('gpio_write', { pin: Number(pin), state: Number(/on|high|1/i.test(level)) }));
  }
  const rest = text.replace(SET_PIN, '\n').replace(RECALL, '\n').replace(TIME, '\n');
  const fact = /\bremember\b:?[ \t]+(?:that\s+)?(.{1,500})/i.exec(rest)?.[1]?.replace(JOINER, '');
  if (fact) tasks.unshift(remember(fact));
  else {
    for (const [, pin] of text.matchAll(READ_PIN)) tasks.push(oneCall('gpio_read', { pin: Number(pin) }));
  }
  if (RECALL.test(text)) tasks.push(oneCall('read_file', { path: MEMORY_PATH }, recall));
  if (TIME.test(text))
    tasks.push(oneCall('get_current_time', {}, (time) => `It is ${time.replace(/\n.*/, '')}.`));
  return tasks;
}

export function answerDemo({ userText, results }: Prompt): Answer {
  const tasks = findTasks(userText);
  if (tasks.length > 0 && results.length === 0)
    return { calls: tasks.map(({ name, input }) => ({ name, input })) };
  const sentences = tasks.map(({ say }, index) => {
    const result = results[index] ?? '';
    return result.startsWith('Error:') ? `That did not work. ${result}` : say(result);
  });
  return { text: (sentences.join('\n\n') || HELP) + LABEL };
}
