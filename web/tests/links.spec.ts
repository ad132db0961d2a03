import { expect } from '@playwright/test';
import { button, completeResults, expectChineseAndNarrow, test, unwrap } from './fixtures';

test("a school prints, replaces, finds and revokes a class's slips", async ({ open, school }) => {
  for (const name of ['Ann', 'Bo']) await school.enrol(name, completeResults);
  const page = await open(await school.link('/tokens', { role: 'ROLE_SCHOOL_ADMIN', school_id: school.id, name: 'Head' }));
  const dialog = page.getByRole('dialog');
  await expect(page.locator('main')).toContainText('only the results from your school');
  await page.getByLabel('Campaign').selectOption({ label: school.campaignName });
  await page.getByLabel('Class').selectOption('8/8A');

  await button(page, 'Links for a class').click();
  await button(page, 'Create').click();
  await expect(dialog.getByRole('listitem').first()).toContainText(new RegExp(`Ann.*${school.code}.*Grade 8 · 8A.*Valid until`));
  await page.keyboard.press('Escape');
  await button(page, 'Back').click();
  await expect(dialog.getByRole('listitem')).toHaveCount(2);
  await button(page, 'Close').click();
  await button(page, 'Close anyway').click();

  await button(page, 'Links for a class').click();
  await dialog.getByLabel('Revoke the 2 links').check();
  await button(page, 'Create').click();
  await expect(dialog).toContainText('2 earlier links revoked');
  await button(page, 'Close').click();
  await button(page, 'Close anyway').click();
  await page.getByLabel('Student’s name').fill('an');
  await expect(page.getByRole('row').filter({ has: page.getByRole('link') })).toHaveText([/Ann.*Revoked/, /Ann.*Active/]);

  await button(page, 'Revoke the class’s links').click();
  await expect(dialog).toContainText('2 links of 2 students');
  await dialog.getByRole('button', { name: 'Revoke' }).click();
  await expect(page.getByRole('cell', { name: 'Revoked' })).toHaveCount(2);
  await button(page, '中文').click();
  await expectChineseAndNarrow(page);
});

test("a pasted link shows the school, the averages, and that other schools' years are left out", async ({ open, school }) => {
  const student_id = await school.enrol('Ann', completeResults);
  for (let i = 0; i < 10; i++) await school.enrol(`Classmate ${i}`, completeResults);
  const path = { campaign_id: school.campaignId };
  await unwrap(school.api.POST('/v1/campaigns/{campaign_id}/report:refresh', { params: { path }, body: {} }));
  const link = await school.link('/', { role: 'ROLE_STUDENT', student_id, school_id: school.id });

  const page = await open(`${link}）。`);
  await expect(page.locator('main')).toContainText(`School ${school.code}`);
  await expect(page.locator('main')).toContainText('only the results from the school');
  const averagesCard = page.getByRole('region', { name: 'Class and grade averages' });
  await expect(averagesCard.getByRole('row', { name: 'Total' })).toHaveText('Total82.082.082.0');
  await page.setViewportSize({ width: 360, height: 720 });
  const averages = averagesCard.locator('.table-scroller');
  await expect.poll(() => averages.evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0);
  await button(page, '中文').click();
  await expectChineseAndNarrow(page);
});
