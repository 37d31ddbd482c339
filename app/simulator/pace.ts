/** The paced model: what a board's work costs in milliseconds, and its links' rates in bytes per millisecond. */
export const PACE = {
  eraseSector: 30,
  eraseBlock: 150,
  writePerByte: 0.7 / 256,
  readPerByte: 1 / 5000,
  scanFiles: 155,
  openFile: 80,
  tlsHandshake: 1700,
  reboot: 7000,
  wifi: { rate: 1000, weakRate: 70, sharedRate: 2500, oneWay: 2.5 },
  usb: { rate: 200, oneWay: 1 },
} as const;
