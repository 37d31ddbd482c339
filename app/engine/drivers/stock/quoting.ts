import { FleetError } from '../../../api/errors.ts';

/** Stock runs the first 255 bytes of a longer line, and the rest as another command. */
export const MAX_LINE_BYTES = 255;

/** Why stock's console would not get this line as it is, or null if it would. */
export function lineProblem(line: string): string | null {
  if (/[^ -~]/.test(line)) return 'drops line breaks and every character outside ASCII';
  if (line.length > MAX_LINE_BYTES)
    return `takes ${MAX_LINE_BYTES} characters in a line, and this needs ${line.length}`;
  return null;
}

/** `what` names the value in the refusal, which never quotes it. */
export function commandLine(name: string, values: string[], what: string): string {
  const guard = values.some((value) => value.startsWith('-')) ? ['--'] : [];
  const line = [name, ...guard, ...values.map(quote)].join(' ');
  const problem = lineProblem(line);
  if (problem) throw new FleetError('invalid', `${what} was not sent: stock's console ${problem}.`);
  return line;
}

/** JSON escapes carry any text. Brackets are escaped too, so that no echo can pass for a log line. */
export function toolLine(tool: string, input: object): string {
  const json = JSON.stringify(input).replace(
    /[^ -~]|\((?=\d)/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `tool_exec ${tool} ${quote(json)}`;
}

function quote(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&')}"`;
}
