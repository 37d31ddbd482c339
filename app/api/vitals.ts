/** An online board's recent figures, for a list of many. */
export interface Vitals {
  /** Of internal RAM, which is what runs out. */
  freeKb: number;
  /** The least that was free in each step of the last ten minutes, oldest first; null where nothing was heard. */
  lowsKb: (number | null)[];
  /** In dBm. Null if the board is not on Wi-Fi, or does not tell. */
  rssi: number | null;
}
