/**
 * A control that is busy is `aria-disabled`, and a field `readonly`, since `disabled` would take the keyboard's focus
 * from it. Enter in a form's field counts as a press of its button.
 */
export function ignorePressesWhileBusy(): void {
  const ignore = (event: MouseEvent): void => {
    if (!(event.target instanceof Element) || !event.target.closest('[aria-disabled=true]')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', ignore, { capture: true });
}
