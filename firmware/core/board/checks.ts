import { BoardError } from '../../protocol/errors.ts';
import { utf8Length } from '../../protocol/utf8-length.ts';
import { isObject } from './json.ts';

/** Gives the value of a parameter, or throws `invalid` with its name. */
export type Check<Value> = (value: unknown, name: string) => Value;
/** A check for every field, optional ones too. */
export type Checks<Shape> = { [Field in keyof Required<Shape>]: Check<Shape[Field]> };

function check<Value>(expected: string, holds: (value: unknown) => boolean): Check<Value> {
  return (value, name) => {
    if (!holds(value)) throw new BoardError('invalid', `${name} must be ${expected}.`);
    return value as Value;
  };
}

const anyObject = check<Record<string, unknown>>('an object', isObject);

export const boolean = check<boolean>('true or false', (value) => typeof value === 'boolean');

export const sha256 = matching(/^[\da-f]{64}$/, 'a SHA-256 in lower-case hex');

export function matching(shape: RegExp, expected: string): Check<string> {
  return check(expected, (value) => typeof value === 'string' && shape.test(value));
}

/** Not empty. */
export function text(maxBytes: number): Check<string> {
  return check(
    `a text of 1 to ${maxBytes} bytes`,
    (value) =>
      typeof value === 'string' && value !== '' && value.length <= maxBytes && utf8Length(value) <= maxBytes,
  );
}

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): Check<number> {
  return check(
    `a whole number from ${min} to ${max}`,
    (value) => typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max,
  );
}

export function oneOf<const Value extends string | number | null>(...choices: Value[]): Check<Value> {
  return check(choices.map(String).join(' or '), (value) => choices.includes(value as Value));
}

/** Lets null and a missing value through. */
export function nullish<Value>(inner: Check<Value>): Check<Value | null | undefined> {
  return (value, name) => (value === null || value === undefined ? value : inner(value, name));
}

export function listOf<Item>(item: Check<Item>): Check<Item[]> {
  const anyList = check<unknown[]>('a list', Array.isArray);
  return (value, name) => anyList(value, name).map((each, index) => item(each, `${name}[${index}]`));
}

export const textRecord: Check<Record<string, string>> = (value, name) =>
  check<Record<string, string>>('an object of texts', () =>
    Object.values(anyObject(value, name)).every((each) => typeof each === 'string'),
  )(value, name);

/** Unknown fields are dropped, as a fleet runs mixed versions. */
export function shape<Shape>(checks: Checks<Shape>): Check<Shape> {
  const fields = Object.entries<Check<unknown>>(checks);
  return (value, name) => {
    const object = anyObject(value, name);
    return Object.fromEntries(
      fields.map(([field, each]) => [field, each(object[field], `${name}.${field}`)]),
    ) as Shape;
  };
}
