/** Tells a PORT from an address or a board's name. */
export function isPortName(text: string): boolean {
  return /^(socket:\/\/|\.{0,2}\/|(\\\\\.\\)?COM\d+$)/i.test(text.trim());
}
