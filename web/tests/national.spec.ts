import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { button, cell, completeResults, download, expectChineseAndNarrow, test, unwrap } from './fixtures';

test('a teacher records vision, and fills the national template', async ({ open, school }) => {
  const body = { name: `Eyes ${school.code}`, date: '2015-10-02', standard: 'cn-2014-vision' };
  const campaign = await unwrap(school.api.POST('/v1/campaigns', { body }));
  const national_no = `G${school.code}1`.toUpperCase();
  const student = await unwrap(school.api.POST('/v1/students', { body: { school_id: school.id, national_no, name: 'Bo' } }));
  const placement = { school_id: school.id, region: '', grade: 8, class_name: '8A', sex: 'SEX_MALE' } as const;
  await school.write(
    campaign.id,
    Object.entries(completeResults).map(([item, value]) => ({ student_id: student.id, item, value, placement })),
  );
  const page = await open((await school.teacherLink('/results')).replace(/campaign=\d+/, `campaign=${campaign.id}`));
  const enter = async (item: string, text: string) => {
    await cell(page, `Bo, ${item}`).fill(text);
    await page.keyboard.press('Enter');
  };

  await enter('Left unaided acuity', '0.8');
  await expect(page.getByRole('alert')).toContainText('Use the 5-point scale');
  await enter('Left unaided acuity', '0');
  await expect(cell(page, 'Bo, Left unaided acuity')).toHaveValue('<3.0');
  await enter('Left sphere', '－.5');
  await expect(cell(page, 'Bo, Left sphere')).toHaveValue('-0.50');
  await expect(cell(page, 'Bo, Left sphere')).toHaveAttribute('inputmode', 'text');
  await expect(page.getByRole('row', { name: /^Bo/ })).toContainText('82Good');
  await page.getByLabel('Item', { exact: true }).selectOption('Vision and other unscored items');
  await expect(page.getByRole('row', { name: /^Bo/ }).getByRole('textbox')).toHaveCount(8);

  await button(page, 'Fill national template').click();
  const template = `学籍号,姓名,身高,1000米跑,左眼裸眼视力\n${national_no},Bo,150,,\nG404,Stranger,,,\n`;
  await page
    .getByLabel('Template from')
    .setInputFiles({ name: 'roster.csv', mimeType: 'text/csv', buffer: Buffer.from(template) });
  await button(page, 'Fill in').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Filled 1 of 2 rows, with 3 values.');
  await expect(dialog.getByRole('row', { name: /Stranger G404/ })).toBeVisible();
  await dialog.getByText('value was replaced').click();
  await expect(dialog.getByRole('row', { name: /C2/ })).toContainText('Height150165');
  expect(
    readFileSync(await download(page, 'Download the filled file'))
      .subarray(0, 2)
      .toString(),
  ).toBe('PK');

  // A reload forgets the page's consistency token. This write returns once both views have the scorecard.
  await school.write(campaign.id, [{ student_id: student.id, item: 'axis_left', value: 95 }]);
  await page.evaluate(() => localStorage.setItem('fitledger.language', 'zh-CN'));
  await page.reload();
  await expect(cell(page, 'Bo, 左眼屈光球镜S')).toHaveValue('-0.50');
  await expectChineseAndNarrow(page);
  await page.getByRole('link', { name: 'Bo' }).click();
  await expect(page.locator('dl.legend')).toContainText('左眼裸眼视力<3.0');
});
