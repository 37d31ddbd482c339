import type { Page } from '@playwright/test';
import type { Screen } from './screens.ts';

const GIVE_UP_MS = 60_000;

/** By the page's own clock, from the user's input until the frame that holds the content has been drawn. */
export async function timeScreen(page: Page, { name, approach, open, content }: Screen): Promise<number> {
  await approach?.(page);
  await page.evaluate(`{
    const isThere = () => document.querySelector(${JSON.stringify(content)}) !== null;
    if (isThere()) throw new Error('The content is there before the click.');
    window.drawn = (async () => {
      const { timeStamp: start } = await new Promise((seen) => {
        for (const type of ['pointerdown', 'keydown', 'input']) addEventListener(type, seen, { capture: true, once: true });
      });
      do await new Promise(requestAnimationFrame);
      while (!isThere() && performance.now() - start < ${GIVE_UP_MS});
      // A task that is posted from an animation frame runs once that frame is painted.
      await new Promise((painted) => setTimeout(painted));
      return isThere() ? performance.now() - start : null;
    })();
    undefined;
  }`);
  await open(page);
  const ms = await page.evaluate<number | null>('window.drawn');
  if (ms === null) throw new Error(`${name} never showed ${content}.`);
  const dialog = page.getByRole('dialog');
  if ((await dialog.count()) > 0) {
    await page.keyboard.press('Escape');
    await dialog.waitFor({ state: 'detached' });
  }
  return ms;
}

/** Throws if the window offers a page, a tab or an action on ticked boards that no screen is named for. */
export async function requireEveryScreen(page: Page, names: string[]): Promise<void> {
  const offers = page.locator(
    '.rail .place > .clip, [role=tab], [aria-label="Selected boards"] button:not(.icon)',
  );
  const labels = (await offers.allInnerTexts()).map((label) => label.replace('…', '').trim());
  const missing = labels.filter((label) => !names.some((name) => name.endsWith(label)));
  if (missing.length > 0) throw new Error(`Not timed: ${missing.join(', ')}.`);
}
