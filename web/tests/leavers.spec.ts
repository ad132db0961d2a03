import { expect } from '@playwright/test';
import { button, expectChineseAndNarrow, test, tileValue } from './fixtures';

test('a teacher renumbers a class, confirms who has left, and brings a leaver back', async ({ open, school }) => {
  for (const name of ['张伟', '李强', '王磊', '刘洋']) await school.enrol(name, { height: 160 });
  const page = await open(await school.teacherLink('/import'));
  const roster = '校内学号,姓名,性别,年级,班级,学籍状态\n2,张伟,男,8,8A,在读\n3,李强,男,8,8A,在读\n3,王磊,男,8,8A,转出\n';
  await page
    .getByLabel('Drop spreadsheets')
    .setInputFiles({ name: '名单.csv', buffer: Buffer.from(roster), mimeType: 'text/csv' });
  await expect(tileValue(page, 'Rows rejected')).toHaveText('2');
  await page.getByLabel('The school has given out its numbers anew').click();
  await expect(tileValue(page, 'Rows ready')).toHaveText('3');
  await expect(page.getByRole('row', { name: /王磊.*Marked in the file · with 1 result/ })).toBeVisible();

  await expect(button(page, 'Import 3 rows')).toBeDisabled();
  await page.getByLabel('Yes, mark 1 student as having left').check();
  await page.getByLabel('Yes, give 2 students a new number').check();
  await button(page, 'Import 3 rows').click();
  await page.getByRole('link', { name: 'See the results' }).click();

  await page.getByRole('row', { name: /刘洋/ }).getByRole('button', { name: 'Correct a student’s details' }).click();
  await button(page, 'Mark as having left').click();
  await page.getByRole('dialog', { name: 'Mark as having left' }).getByRole('button', { name: 'Mark as having left' }).click();
  await expect(button(page, 'Bring back')).toHaveCount(2);
  await page.getByRole('row', { name: /刘洋/ }).getByRole('button', { name: 'Bring back' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Bring back' }).click();
  await expect(page.getByRole('textbox', { name: '刘洋, Height' })).toHaveValue(/^160/);

  await button(page, '中文').click();
  await expect(page.getByText('已离校的学生')).toBeVisible();
  await expectChineseAndNarrow(page);
});
