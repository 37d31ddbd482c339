/** The engine's standard error is its log. */
export function logTrouble(...parts: unknown[]): void {
  console.error(new Date().toISOString(), ...parts);
}
