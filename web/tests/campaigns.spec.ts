import { expect } from '@playwright/test';
import { button, completeResults, demoLink, test, unwrap } from './fixtures';

test.use({ locale: 'zh-CN' });

test('a campaign dated 2072 is questioned, is not the default, and can be deleted', async ({ open, expectedErrorStatuses }) => {
  const page = await open(demoLink('ADMIN').replace('/#', '/campaigns#'));
  const form = page.getByRole('dialog');
  const row = page.getByRole('row', { name: '春季补测' });
  await button(page, '新建批次').click();
  await form.getByLabel('名称').fill('春季补测');
  await form.getByLabel('日期', { exact: true }).fill('2072-04-01');
  await button(page, '创建').dblclick();
  await expect(form.getByRole('status')).toContainText('2072年4月1日在一年多以后');
  await form.getByLabel('日期无误').check();

  // The server creates the campaign, but its answer is lost, so the user tries again.
  expectedErrorStatuses.push(504);
  await page.route(
    '**/v1/campaigns',
    async (route) => {
      await route.fetch();
      await route.fulfill({ json: { details: [{ reason: 'DEADLINE_EXCEEDED' }] }, status: 504 });
    },
    { times: 1 },
  );
  await button(page, '创建').click();
  await expect(form.getByRole('alert')).toBeVisible();
  await button(page, '创建').dblclick();
  await expect(form).toBeHidden();
  await expect(row).toHaveCount(1);
  await expect(page.getByRole('row', { name: '默认' })).toContainText('Autumn');
  await page.getByRole('link', { name: '统计报告' }).click();
  await expect(page.getByLabel('测试批次').locator('option:checked')).toContainText('Autumn');

  await page.goBack();
  await row.getByRole('button', { name: '删除' }).click();
  await expect(form).toContainText('该批次没有成绩');
  await button(page, '永久删除').click();
  await expect(row).toBeHidden();
});

test('a wrong date is corrected, and a campaign with results is hidden and restored', async ({ open, school }) => {
  const student = await school.enrol('林琳', completeResults);
  const page = await open(await school.adminLink('/campaigns'));
  const form = page.getByRole('dialog');
  const row = page.getByRole('row', { name: school.campaignName });
  await row.getByRole('button', { name: '编辑' }).click();
  await form.getByLabel('日期', { exact: true }).fill('2016-10-01');
  await button(page, '保存').click();
  await form.getByLabel('日期无误').check();
  await button(page, '保存').click();
  await expect(form).toContainText('日期已改为2016年10月1日，更新了 1 份成绩单。');
  await button(page, '知道了').click();

  await row.getByRole('button', { name: '删除' }).click();
  await expect(form.locator('.facts')).toHaveText('学校1学生1成绩8');
  await button(page, '隐藏').click();
  const hidden = page.getByRole('region', { name: '已隐藏的批次' });
  await expect(hidden).toContainText(school.campaignName);
  const reportCard = await open(await school.teacherLink(`/students/${student}`));
  await expect(reportCard.getByText('还没有成绩')).toBeVisible();

  await hidden.getByRole('button', { name: '恢复' }).click();
  await form.getByRole('button', { name: '恢复' }).click();
  await expect(hidden).toBeHidden();
  await reportCard.reload();
  await expect(reportCard.getByRole('region', { name: '总分' })).toContainText('2016年10月1日');
});

const primaryStandard = `
name: primary
version: 1
title: Primary schools only
bands: [{name: pass, from: 60, level: pass}, {name: fail, from: 0, level: fail}]
items: [{code: hops, name: Hops, unit: count, better: higher, min: 0, max: 200}]
groups: [{sexes: [M, F], grades: [1], weights: {hops: 100}, scores: {hops: {100: 40, 60: 10}}}]
`;

test('a standard that covers nobody is questioned before a rescore, and the rescore can be undone', async ({ open, school }) => {
  await school.enrol('吴桐', completeResults);
  await unwrap(school.api.POST('/v1/standards', { body: { definition: primaryStandard } }));
  const page = await open(await school.adminLink('/campaigns'));
  const form = page.getByRole('dialog');
  const preview = async (standard: string) => {
    await page.getByRole('row', { name: school.campaignName }).getByRole('button', { name: '重新评分' }).click();
    await form.getByLabel('评分标准').selectOption(standard);
    await button(page, '预览').click();
  };
  const rescore = form.getByRole('button', { name: '重新评分' });
  await preview('primary@1');
  await expect(form.getByRole('alert')).toContainText('该标准不适用于全部 1 名学生');
  await rescore.click();
  await expect(form.getByLabel('仍要重新评分')).toBeFocused();
  await form.getByLabel('仍要重新评分').check();
  await rescore.click();
  await expect(form).toContainText('其中 1 名学生未被该标准覆盖，没有得分。如需撤销，请按 cn-2014@1 再评一次。');
  await button(page, '知道了').click();

  await preview('cn-2014@1');
  await rescore.click();
  await button(page, '知道了').click();
  const teacher = await open(await school.teacherLink('/results'));
  await expect(teacher.getByRole('row', { name: /^吴桐/ })).toContainText('82');
});

test('a school’s region is corrected with its results and renamed, and the school is hidden and restored', async ({
  open,
  school,
}) => {
  const student_id = await school.enrol('郑正', completeResults);
  const params = { path: { campaign_id: school.campaignId, student_id } };
  const scorecardRegion = async () =>
    (await unwrap(school.api.GET('/v1/campaigns/{campaign_id}/scorecards/{student_id}', { params }))).placement?.region;
  const { name } = await unwrap(school.api.GET('/v1/schools/{school_id}', { params: { path: { school_id: school.id } } }));
  const page = await open(await school.adminLink('/schools'));
  const form = page.getByRole('dialog');
  const row = page.getByRole('row', { name });
  await page.getByLabel('搜索').fill(name);
  await row.getByRole('button', { name: '更改区域' }).click();
  await form.getByLabel('正确的区域').fill('西成区');
  await button(page, '预览').dblclick();
  await expect(form.getByLabel(`${school.campaignName}（1 人现计入“East”）`)).toBeChecked();
  expect(await scorecardRegion()).toBe('East');
  await form.getByRole('button', { name: '更改区域' }).click();
  await button(page, '知道了').click();
  expect(await scorecardRegion()).toBe('西成区');

  await button(page, '区域').click();
  await page.getByRole('row', { name: '西成区' }).getByRole('button', { name: '重命名' }).click();
  await form.getByLabel('新名称').fill('西城区');
  await button(page, '预览').click();
  await form.getByRole('button', { name: '重命名' }).click();
  await button(page, '知道了').click();
  expect(await scorecardRegion()).toBe('西城区');

  await button(page, '学校').click();
  await page.getByLabel('搜索').fill(name);
  await expect(row).toContainText('西城区');
  await row.getByRole('button', { name: '删除' }).click();
  await button(page, '隐藏').click();
  await row.getByRole('button', { name: '恢复' }).click();
  await form.getByRole('button', { name: '恢复' }).click();
  await expect(row.getByRole('link', { name })).toBeVisible();
});
