/** Safari ends a composition before the Enter that ends it arrives, and marks that key only by this code. */
const IME_KEY_CODE = 229;

/** Enter sends, unless it only picks a word in an input method. */
export function sendOnEnter(event: KeyboardEvent, send: () => void): void {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Nothing else tells on Safari.
  if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
  event.preventDefault();
  send();
}
