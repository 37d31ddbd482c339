import { FleetError } from '../../api/errors.ts';
import { MAX_SCAN_ADDRESSES } from '../../api/limits.ts';

const FORMS = 'Give 192.168.1.0/24, 192.168.1.10-60 or 192.168.1.10-192.168.2.60.';
const FIRST_HOST = 2 ** 24;
const FIRST_MULTICAST = 224 * 2 ** 24;

/** The IPv4 addresses of a range as people type it. A network's own and broadcast addresses are left out. */
export function parseRange(typed: string): string[] {
  const text = typed.normalize('NFKC').replace(/\s+/g, '').replace(/[–—~]/, '-').replace(/\.\*$/, '.0/24');
  const [first, last] = boundsOf(text);
  if (!(first >= FIRST_HOST && first <= last && last < FIRST_MULTICAST)) {
    throw new FleetError('usage', `"${typed}" is not a range of addresses. ${FORMS}`);
  }
  const length = last - first + 1;
  if (length > MAX_SCAN_ADDRESSES) {
    throw new FleetError(
      'usage',
      `${typed} has ${length} addresses, and a scan takes ${MAX_SCAN_ADDRESSES} (a /20).`,
    );
  }
  return Array.from({ length }, (_, index) =>
    [24, 16, 8, 0].map((shift) => ((first + index) >>> shift) & 255).join('.'),
  );
}

function boundsOf(text: string): [number, number] {
  const [, start = '', sign, end = ''] = /^([\d.]{1,32})(?:([/-])([\d.]{1,32}))?$/.exec(text) ?? [];
  const first = toNumber(start);
  if (!sign) return [first, first];
  if (sign === '-') return [first, toNumber(end.includes('.') ? end : start.replace(/\d+$/, end))];
  const size = /^\d+$/.test(end) && Number(end) <= 32 ? 2 ** (32 - Number(end)) : NaN;
  const network = first - (first % size);
  return size > 2 ? [network + 1, network + size - 2] : [network, network + size - 1];
}

function toNumber(address: string): number {
  const parts = address.split('.').map((part) => (part === '' || Number(part) > 255 ? NaN : Number(part)));
  return parts.length === 4 ? parts.reduce((sum, part) => sum * 256 + part) : NaN;
}
