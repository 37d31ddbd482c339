import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Fails on whatever axe finds serious or critical on the screen as it stands, or in the part that `within` selects. */
export async function audit(page: Page, within = 'html') {
  // Sending axe to the page again would cost more than running it.
  const source = (await page.evaluate(() => 'axe' in globalThis)) ? { axeSource: ';' } : {};
  // The default mode opens a second page, which Electron cannot.
  const { violations } = await new AxeBuilder({ page, ...source })
    .include(within)
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect
    .soft(
      serious.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      ),
    )
    .toEqual([]);
}
