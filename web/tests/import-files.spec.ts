// A teacher imports the files that devices and colleagues hand them, in the Chinese app.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { strFromU8, unzipSync } from 'fflate';
import { importerMessages } from '../src/generated/problems';
import { problems } from '../src/i18n/messages/problems';
import { button, cell, download, expectChineseAndNarrow, test, tileValue, unwrap } from './fixtures';

test.use({ locale: 'zh-CN' });

const chooseFiles = (page: Page, files: Record<string, string[]>) =>
  page
    .locator('input[type=file]')
    .setInputFiles(
      Object.entries(files).map(([name, lines]) => ({ name, buffer: Buffer.from(lines.join('\n')), mimeType: 'text/csv' })),
    );

const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true });

const fileLine = (page: Page, name: string) => page.getByRole('listitem', { name, exact: true });

async function importRows(page: Page, count: number) {
  await button(page, `导入 ${count} 行`).click();
  await expect(heading(page, '导入完成')).toBeVisible();
}

/** Asks for the next check, and waits until the page shows that job. */
async function checkAgain(page: Page) {
  const previousJobUrl = page.url();
  await button(page, '重新检查').click();
  await expect(page).not.toHaveURL(previousJobUrl);
}

async function openLines(page: Page, name: string) {
  const lines = page.getByRole('group', { name, exact: true });
  await lines.locator('summary').click();
  return lines;
}

const header = '学号,姓名,性别,年级,班级,立定跳远';

test('several files are imported with one confirmation, and reverted together', async ({
  open,
  school,
  expectedErrorStatuses,
}) => {
  expectedErrorStatuses.push(503);
  const page = await open(await school.teacherLink('/import'));
  await chooseFiles(page, {
    '1班.csv': [header, '101,王芳,女,初二,1班,160', '102,李静,女,初二,1班,161'],
    '2班.csv': [header, '201,张敏,女,初二,2班,170', '202,刘洋,女,初二,2班,很远'],
    '3班.csv': [header],
    '4班.csv': [],
  });
  await expect(button(page, '导入 2 个文件（3 行）')).toBeEnabled();
  await expect(fileLine(page, '2班.csv')).toContainText(/部分可导入.*第 3 行 · 刘洋/);
  await expect(fileLine(page, '3班.csv')).toContainText(/无法导入.*没有学生/);
  await expectChineseAndNarrow(page);
  await fileLine(page, '4班.csv').getByRole('button', { name: '移除' }).click();
  await chooseFiles(page, { '3班.csv': [header, '301,陈雪,女,初二,3班,180'] });
  await expect(button(page, '导入 3 个文件（4 行）')).toBeEnabled();

  // The server takes the first file, but its answer is lost.
  await page.route(
    '**/imports?*',
    async (route) => {
      const request = route.request();
      const buffer = Buffer.from([header, '101,王芳,女,初二,1班,160', '102,李静,女,初二,1班,161'].join('\n'));
      const headers = { 'Fitledger-Session': (await request.headerValue('Fitledger-Session')) ?? '' };
      const file = { name: '1班.csv', mimeType: 'text/csv', buffer };
      await expect(await page.request.post(request.url(), { headers, multipart: { file } })).toBeOK();
      await route.fulfill({ status: 503, body: '' });
    },
    { times: 1 },
  );
  await button(page, '导入 3 个文件（4 行）').click();
  await button(page, '导入 1 个文件（2 行）').click();
  await expect(tileValue(page, '已导入行数')).toHaveText('4');
  await expect(heading(page, '导入完成')).toBeVisible();
  const query = { kind: 'import', campaign_id: school.campaignId };
  const { jobs } = await unwrap(school.api.GET('/v1/jobs', { params: { query } }));
  expect(jobs.filter((job) => !job.import?.options?.dry_run)).toHaveLength(3);

  await page.reload();
  await button(page, '全部撤销…').click();
  await button(page, '确认全部撤销').click();
  await expect(heading(page, '导入已全部撤销')).toBeVisible();
  await expectChineseAndNarrow(page);
  await page.getByRole('link', { name: '查看成绩' }).click();
  await expect(page.getByText('该批次还没有学生')).toBeVisible();
});

test('a column’s meaning is shared by the files, remembered, and forgotten', async ({ open, school }) => {
  const device = '学号,姓名,性别,年级,通道甲';
  const page = await open(await school.teacherLink('/import'));
  await chooseFiles(page, { 'a.csv': [device, '1,王芳,女,初二,96'], 'b.csv': [device, '2,李静,女,初二,100'] });
  await fileLine(page, 'a.csv').getByRole('link', { name: '查看' }).click();
  await expect(page.getByRole('listitem', { name: 'E 通道甲' })).toContainText('96');
  await page.getByLabel('E 通道甲 列的内容').selectOption({ label: '体重' });
  await page.getByLabel('E 通道甲 列的单位').selectOption({ label: '斤' });
  await expectChineseAndNarrow(page);
  await checkAgain(page);
  await button(page, '返回文件列表').click();
  await expect(tileValue(page, '新增成绩')).toHaveText('2');
  await button(page, '导入 2 个文件（2 行）').click();
  await expect(tileValue(page, '已导入行数')).toHaveText('2');
  await page.getByRole('link', { name: '查看成绩' }).click();
  await expect(cell(page, '李静, 体重')).toHaveValue('50');

  await page.getByRole('link', { name: '导入', exact: true }).click();
  await chooseFiles(page, { 'c.csv': [device, '3,张敏,女,初二,90'] });
  await expect(page.getByText('沿用了本校此前为相同表头所做的设置：通道甲')).toBeVisible();
  await expect(await openLines(page, '新录入的成绩')).toContainText(/张敏.*体重45 千克/);
  await button(page, '清除该设置…').click();
  await button(page, '清除并重新检查').click();
  await expect(page.getByText('表头无法识别，未读取：通道甲')).toBeVisible();
});

test('a file without a header is read with the suggested columns', async ({ open, school }) => {
  const page = await open(await school.teacherLink('/import'));
  const prefix = `G${Date.now()}0000`;
  await chooseFiles(page, {
    '无表头.csv': [`${prefix}1,王芳,女,初二,1班,96`, `${prefix}2,李静,女,初二,1班,100`, `${prefix}3,张敏,女,初二,1班,90`],
  });
  await button(page, '按推测试读').click();
  await expect(tileValue(page, '可导入行数')).toHaveText('3');
  await page.getByLabel('F 列的内容').selectOption({ label: '体重' });
  await page.getByLabel('F 列的单位').selectOption({ label: '斤' });
  await page.getByLabel('确认已对照内容').check();
  await expect(button(page, '导入 3 行')).toBeDisabled();
  await checkAgain(page);
  await expect(await openLines(page, '新录入的成绩')).toContainText(/王芳.*体重48 千克/);
  await expect(button(page, '导入 3 行')).toBeDisabled();
  await page.getByLabel('确认已对照内容').check();
  await importRows(page, 3);
});

test('a retake by name asks about a shared name, and keeps the better result', async ({ open, school }) => {
  const page = await open(await school.teacherLink('/import'));
  await chooseFiles(page, {
    '初测.csv': [header, '101,王芳,女,初二,1班,160', '201,王芳,女,初二,2班,150', '102,李静,女,初二,1班,170'],
  });
  await importRows(page, 3);
  await button(page, '选择其他文件').click();

  await page.getByLabel('这是补测').check();
  await chooseFiles(page, { '补测.csv': ['姓名,立定跳远', '王芳,175', '李静,165'] });
  await expect(tileValue(page, '有误行数')).toHaveText('1');
  await expectChineseAndNarrow(page);
  await page.getByRole('group', { name: '王芳 第 2 行' }).getByLabel('初二 · 2班').check();
  await checkAgain(page);
  await expect(await openLines(page, '手动指定')).toContainText(/王芳 201.*初二 · 2班/);
  await expect(await openLines(page, '按姓名匹配')).toContainText(/李静 102/);
  await expect(await openLines(page, '记为补测的成绩')).toContainText(/王芳 201.*150 厘米改为175 厘米/);
  await expect(await openLines(page, '优于补测而保留的成绩')).toContainText(/李静.*保留 170 厘米，文件中为 165 厘米/);
  await importRows(page, 2);
  await expect(tileValue(page, '保留的更好成绩')).toHaveText('1');
});

test('a district’s file goes to all of its schools, and is reverted', async ({ open, school }) => {
  const name = `河西中学${randomUUID().slice(0, 8)}`;
  await unwrap(school.api.POST('/v1/schools', { body: { code: randomUUID().slice(0, 8), name, region: 'East' } }));
  const page = await open(await school.adminLink('/import'));
  await page.getByLabel('学校', { exact: true }).selectOption({ label: '文件中的所有学校' });
  await chooseFiles(page, {
    '全区.csv': [
      `学校,${header}`,
      `${school.code},1,王芳,女,初二,1班,160`,
      `${name},1,李静,女,初二,1班,161`,
      `${name},2,张敏,女,初二,1班,162`,
      '查无此校,1,刘洋,女,初二,1班,163',
    ],
  });
  await expect(page.getByRole('row', { name })).toContainText(/2020$/);
  await expect(page.getByRole('row', { name: '查无此校' })).toContainText('有误');
  await expectChineseAndNarrow(page);
  await importRows(page, 3);
  await button(page, '选择其他文件').click();
  await expect(page.getByRole('row', { name: '已导入', exact: false }).last()).toContainText('全区.csv2 所学校已导入');
  await button(page, '撤销导入…').click();
  await expect(tileValue(page, '退出本批次')).toHaveText('3');
  await button(page, '确认撤销').click();
  await expect(heading(page, '导入已撤销')).toBeVisible();
});

test('the template is in the app’s language, whatever the browser’s is', async ({ open, school }) => {
  const page = await open(await school.teacherLink('/import'));
  const textOf = async (buttonName: string) =>
    Object.values(unzipSync(readFileSync(await download(page, buttonName))))
      .map((xml) => strFromU8(xml))
      .join();
  expect(await textOf('下载模板')).toContain('立定跳远');
  await button(page, 'English').click();
  expect(await textOf('Download the template')).not.toContain('立定跳远');
});

test('every problem has a Chinese sentence, and none names a command-line flag', () => {
  const replacements: Record<string, readonly [string, string] | undefined> = problems;
  const unfit = Object.entries(importerMessages).filter(([code, message]) => {
    const [en, zh = ''] = replacements[`problem.${code}`] ?? [message.en, message.zh];
    return !/\p{Script=Han}/u.test(zh) || zh.includes('{detail}') || /--[a-z{]/.test(en + zh);
  });
  expect(unfit.map(([code]) => code)).toEqual([]);
});
