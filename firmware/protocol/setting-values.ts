import { BoardError } from './errors.ts';
import { PINS, RESERVED_FOR, reservedUse } from './pins.ts';

/** Gives the form in which a trimmed, non-empty value is stored, or refuses it. */
export type Normaliser = (value: string) => string;

/** The reason follows the setting's key in the message. It never quotes what might be a secret. */
function refuse(reason: string): never {
  throw new BoardError('invalid', reason);
}

export const splitList = (value: string): string[] => value.split(/[\s,;\uff0c\uff1b]+/).filter(Boolean);

/** For what goes into a header or a URL. */
export const token: Normaliser = (value) =>
  /^[!-~]+$/.test(value) ? value : refuse('may hold only ASCII letters, digits and signs, with no spaces');

export const botToken: Normaliser = (value) =>
  /^[\w:-]+$/.test(value) ? value : refuse('may hold only letters, digits, ":", "_" and "-"');

export const wholeNumber =
  (min: number, max: number): Normaliser =>
  (typed) => {
    // Chinese input methods type full-width digits.
    const value = typed.replace(/[\uff10-\uff19]/g, (digit) => String(digit.charCodeAt(0) - 0xff10));
    return /^\d+(\.0+)?$/.test(value) && Number(value) >= min && Number(value) <= max
      ? String(Number(value))
      : refuse(`must be a whole number from ${min} to ${max}`);
  };

export const hostName: Normaliser = (value) =>
  /^[\w.-]+$/.test(value) ? value : refuse('must be a host name or an IPv4 address, with no scheme or port');

export const baseUrl: Normaliser = (value) => {
  const [, origin, port, path = ''] =
    /^(https?:\/\/(?:[\w.-]+|\[[\da-f:]+\])(?::(\d+))?)(\/[!-~]*)?$/i.exec(value) ?? [];
  if (origin === undefined || /[?#]/.test(path)) {
    refuse('must look like https://host/path or http://host:port, with no user name or query');
  }
  if (port !== undefined && (Number(port) < 1 || Number(port) > 65535))
    refuse('has a port outside 1 to 65535');
  return origin.toLowerCase() + path.replace(/\/+$/, '');
};

export const idList =
  (shape: RegExp, example: string): Normaliser =>
  (value) => {
    const ids = splitList(value);
    if (!ids.every((id) => shape.test(id))) refuse(`must be ids separated by commas, such as ${example}`);
    return [...new Set(ids)].join(',');
  };

/** An empty value means the default, so no pins at all is spelt `none`. */
export function parsePins(value: string): number[] {
  if (value.toLowerCase() === 'none') return [];
  const pins = splitList(value.replace(/ ?[-\u2013] ?/g, '-')).flatMap((part) => {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (!(from <= to)) refuse('must be pins and ranges, such as 1-18,21, or none');
    for (const end of [from, to]) if (!PINS.includes(end)) refuse(`names pin ${end}, which the chip lacks`);
    return PINS.filter((pin) => pin >= from && pin <= to);
  });
  return [...new Set(pins)].sort((a, b) => a - b);
}

export const pinList: Normaliser = (value) => {
  const pins = parsePins(value);
  for (const pin of pins) {
    const use = reservedUse(pin);
    if (use) refuse(`names pin ${pin}, which is reserved for ${RESERVED_FOR[use]}`);
  }
  return pins.join(',') || 'none';
};

const ZONE_NAME = '(?:[A-Za-z]{3,10}|<[A-Za-z\\d+-]{3,10}>)';
const MINUTES = '(?::[0-5]\\d){0,2}';
const OFFSET = `[+-]?(?:[01]?\\d|2[0-4])${MINUTES}`;
const RULE = `,(?:M(?:[1-9]|1[0-2])\\.[1-5]\\.[0-6]|J?\\d{1,3})(?:/[+-]?\\d{1,3}${MINUTES})?`;
const POSIX_ZONE = new RegExp(`^${ZONE_NAME}${OFFSET}(?:${ZONE_NAME}(?:${OFFSET})?${RULE}${RULE})?$`);

export const posixZone: Normaliser = (value) => {
  if (/^(UTC|GMT)$/i.test(value)) return 'UTC0';
  if (/^(UTC|GMT)[+-]0?[1-9][\d:]*$/i.test(value)) {
    refuse('is ambiguous, as POSIX counts hours west: write <+08>-8 for UTC+8, or <-05>5 for UTC-5');
  }
  return POSIX_ZONE.test(value)
    ? value
    : refuse('must be a POSIX TZ string, such as CST-8 or CET-1CEST,M3.5.0,M10.5.0/3');
};
