import { startVirtualFleet } from '../../app/simulator/fleet.ts';
import { button } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const COUNT = 55;

test('a list of many boards draws its first rows, and the rest as it is scrolled', async ({
  keep,
  launch,
}) => {
  await keep(startVirtualFleet({ count: COUNT, light: true, pairable: true }));
  const { page } = await launch();
  await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', String(COUNT + 1));
  await button(page, 'Pair all').click();
  await expect(page.getByText(`${COUNT} of ${COUNT} boards online`)).toBeVisible();
  await page.getByRole('columnheader').getByRole('checkbox').click();
  await button(page, 'Doctor').click();

  const listed = page.getByRole('dialog').getByRole('listitem');
  await expect(listed).toHaveCount(50);
  await listed.last().scrollIntoViewIfNeeded();
  await expect(listed).toHaveCount(COUNT);
});
