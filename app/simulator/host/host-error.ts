import type { HostError, HostErrorCode } from '../../../firmware/core/host.ts';

export class HostFailure extends Error implements HostError {
  readonly code: HostErrorCode;

  constructor(code: HostErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function checkRange(offset: number, length: number, size = Infinity): void {
  const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0;
  if (!isCount(offset) || !isCount(length) || offset + length > size) {
    throw new HostFailure('invalid', `${length} bytes at ${offset} are out of range.`);
  }
}
