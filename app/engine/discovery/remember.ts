/** Far above the largest fleet. */
export const MAX_REMEMBERED = 20_000;

/** Sets an entry of a map that the network fills. The oldest makes way, so a flood costs no memory. */
export function remember<Value>(map: Map<string, Value>, key: string, value: Value): Value {
  if (map.size >= MAX_REMEMBERED && !map.has(key)) map.delete(map.keys().next().value ?? '');
  map.set(key, value);
  return value;
}
