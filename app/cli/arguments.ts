import { isIPv4 } from 'node:net';
import { resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (/^\d+$/.test(text) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

/** Of an alert, a crash or a rollout. */
export const parseNumber = wholeNumber(1, Number.MAX_SAFE_INTEGER);

export function parseSeconds(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 3600) return Number(text);
  throw new InvalidArgumentError('It must be a number of seconds from 0 to 3600.');
}

/** An unset shell variable gives an empty path, which would otherwise mean the current folder. */
export function parsePath(text: string): string {
  if (text === '') throw new InvalidArgumentError('The path is empty.');
  return resolve(text);
}

/** The engine may have been started in another folder, so it is never given a relative path. */
export function parsePort(text: string): string {
  return text.startsWith('.') ? resolve(text) : text;
}

export function parseInterface(text: string): string {
  if (isIPv4(text)) return text;
  throw new InvalidArgumentError(
    'It must be an IPv4 address of this computer, as `mimifleet interfaces` lists them.',
  );
}
