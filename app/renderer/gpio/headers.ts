/** The two pin headers of an ESP32-S3-DevKitC-1, seen from above with the antenna at the top. */
// prettier-ignore
export const HEADERS: readonly (readonly (number | string)[])[] = [
  ['3V3', '3V3', 'RST', 4, 5, 6, 7, 15, 16, 17, 18, 8, 3, 46, 9, 10, 11, 12, 13, 14, '5V', 'GND'],
  ['GND', 43, 44, 1, 2, 42, 41, 40, 39, 38, 37, 36, 35, 0, 45, 48, 47, 21, 20, 19, 'GND', 'GND'],
];
