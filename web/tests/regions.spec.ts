import { expect } from '@playwright/test';
import { button, completeResults, expectChineseAndNarrow, test, unwrap } from './fixtures';

test.use({ locale: 'zh-CN' });

test('an officer arranges their regions, tells namesakes apart, and reads the report level by level', async ({
  open,
  school,
}) => {
  const { api, code } = school;
  const [city, north, south] = [`江城${code}`, `北区${code}`, `南区${code}`];
  await unwrap(api.POST('/v1/regions', { body: { name: city } }));
  await unwrap(api.POST('/v1/regions', { body: { name: north, parent: city } }));
  const path = { school_id: school.id };
  await unwrap(api.PATCH('/v1/schools/{school_id}', { params: { path }, body: { name: '实验中学', region: north } }));
  await school.enrol('郑正', completeResults);
  await unwrap(
    api.POST('/v1/campaigns/{campaign_id}/report:refresh', { params: { path: { campaign_id: school.campaignId } }, body: {} }),
  );

  const page = await open(await school.link('/schools', { role: 'ROLE_OFFICER', region: city, name: '市局' }));
  const form = page.getByRole('dialog');
  await button(page, '区域').click();
  await button(page, '添加区域').click();
  await form.getByLabel('名称').fill(south);
  await button(page, '创建').click();
  await expect(page.getByRole('row', { name: south })).toBeVisible();
  await expect(page.getByRole('row', { name: city }).getByRole('button')).toHaveCount(0);

  await school.link('/', { role: 'ROLE_ANALYST', region: south, name: '南区教研室' });
  await page.getByRole('row', { name: north }).getByRole('button', { name: '移动' }).click();
  await form.getByLabel('上级区域').selectOption(south);
  await button(page, '预览').click();
  await expect(form).toContainText('南区教研室');
  await expectChineseAndNarrow(page);
  await form.getByRole('button', { name: '移动' }).click();
  await expect(form).toBeHidden();

  await button(page, '学校').click();
  await button(page, '添加学校').click();
  await form.getByLabel('代码').fill(`${code}B`);
  await form.getByLabel('名称').fill('实验中学');
  await form.getByLabel('区域').selectOption(south);
  await button(page, '创建').click();
  await expect(page.getByRole('row', { name: '实验中学' })).toHaveCount(2);
  await expect(button(page, '删除')).toHaveCount(0);

  await page.goto(new URL(`/reports?campaign=${school.campaignId}`, page.url()).href);
  const label = `实验中学 (${code.toUpperCase()}, ${north})`;
  for (const name of [south, north, label]) await page.getByRole('table').getByRole('link', { name }).click();
  await expect(page.locator('.breadcrumbs')).toHaveText(city + south + north + label);
  await expectChineseAndNarrow(page);
});
