import { expect, test } from 'vitest';
import { parseAddress } from './address.ts';

test.for([
  ['192.168.1.40', '192.168.1.40:18790'],
  [' 192.168.1.40:443\n', '192.168.1.40:443'],
  ['http://Mimi.local/', 'mimi.local:18790'],
  ['192.168.001.010', '192.168.1.10:18790'],
  ['１９２.１６８.１.４０：８０', '192.168.1.40:80'],
  ['[fd00::1]:9', '[fd00::1]:9'],
])('%j is %s', ([typed, address]) => expect(parseAddress(typed)).toBe(address));

test.for(['', '192.168.1', '192.168.1.256', 'a b', 'host:0', 'host:65536', 'user@host', 'host/path'])(
  '%j is refused',
  (typed) => expect(() => parseAddress(typed)).toThrow('is not an address'),
);
