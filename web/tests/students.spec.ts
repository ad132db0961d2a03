import { expect, type Page } from '@playwright/test';
import { button, completeResults, test, unwrap, type TestSchool } from './fixtures';

test.use({ locale: 'zh-CN' });

const visit = (page: Page, name: string) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click();

const setNationalNo = (school: TestSchool, student_id: number, national_no: string) =>
  unwrap(school.api.PATCH('/v1/students/{student_id}', { params: { path: { student_id } }, body: { national_no } }));

test('a teacher merges a child who was entered twice, corrects the name, and finds both in the audit', async ({
  open,
  school,
  expectedErrorStatuses,
}) => {
  const number = `G${school.id}2012034`;
  await setNationalNo(school, await school.enrol('李小名', { height: 165, sprint_50m: 7.9 }), number);
  await setNationalNo(school, await school.enrol('李小名', { sprint_50m: 8.4, pull_ups: 10 }), `${number}X`);
  const page = await open(await school.teacherLink('/students', '王老师'));
  const form = page.getByRole('dialog');

  // The first idea is to correct the mistyped number, but the other record has the right one.
  await page.getByLabel('姓名、学籍号或学号').fill(`${number}x`.toLowerCase());
  await expect(button(page, '更正')).toHaveCount(1);
  await button(page, '更正').click();
  await form.getByLabel('学籍号').fill(number);
  expectedErrorStatuses.push(409);
  await button(page, '保存').click();
  await expect(form.getByRole('alert')).toHaveText(`号码 ${number} 已属于李小名。如果是同一名学生，请合并两份档案。`);
  await button(page, '取消').click();

  await button(page, '疑似重复').click();
  await button(page, '对比并合并').click();
  await expect(form).toContainText('以下成绩将并入：引体向上 10 次');
  await button(page, '合并').click();
  // The browser refuses to submit the form until the conflict has a choice.
  await expect(form.getByLabel('8.4 秒')).toBeFocused();
  await form.getByLabel('8.4 秒').check();
  await button(page, '合并').click();
  await button(page, '知道了').click();
  await expect(page.getByText('没有疑似重复的学生')).toBeVisible();

  await button(page, '查找').click();
  await page.getByLabel('姓名、学籍号或学号').fill('小名');
  await page.getByRole('link', { name: '李小名' }).click();
  await expect(page.locator('.items')).toContainText(/8\.4 秒.*10 次/);
  await button(page, '更正姓名或号码').click();
  await form.getByLabel('姓名').fill('李小明');
  await button(page, '保存').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('李小明');

  await page.getByRole('link', { name: '查看操作记录' }).click();
  const entries = page.locator('.audit > li');
  await expect(entries.filter({ hasText: '姓名 李小名 → 李小明' }).first()).toContainText('王老师');
  await expect(entries.filter({ hasText: '7.9 秒 → 8.4 秒' })).toContainText(/合并档案 #\d+原因：[^a-z]+$/);
});

test('a student changes school with this year’s results, and the old school keeps its own year', async ({ open, school }) => {
  const { api } = school;
  const student_id = await school.enrol('陈晨', completeResults);
  const number = `T${student_id}`;
  await setNationalNo(school, student_id, number);
  const earlier = await unwrap(api.POST('/v1/campaigns', { body: { name: `去年 ${number}`, date: '2014-10-01' } }));
  const placement = { school_id: school.id, region: '', grade: 7, class_name: '7A', sex: 'SEX_MALE' } as const;
  await school.write(earlier.id, [{ student_id, item: 'height', value: 158, placement }]);
  const newSchool = await unwrap(api.POST('/v1/schools', { body: { code: number, name: '新华中学', region: 'East' } }));

  const newTeacher = await open(
    await school.link('/students', { role: 'ROLE_TEACHER', school_id: newSchool.id, name: '赵老师' }),
  );
  const request = newTeacher.getByRole('dialog');
  await button(newTeacher, '申请转入').click();
  await button(newTeacher, '批量申请').click();
  await request.getByLabel('学生名单').fill(`${number}\t陈晨\t2班\n${number}0，陈辰`);
  await request.getByLabel('测试批次').selectOption({ label: school.campaignName });
  await button(newTeacher, '提交申请').click();
  await expect(request.getByRole('status')).toContainText('已为 1 名学生提交申请');
  await expect(request.getByRole('alert')).toContainText(`陈辰 ${number}0 没有找到该学生`);
  await button(newTeacher, '知道了').click();
  await expect(newTeacher.getByRole('region', { name: '等待原学校同意' })).toContainText('陈晨');

  const oldTeacher = await open(await school.teacherLink('/results'));
  await oldTeacher.getByRole('link', { name: '去处理' }).click();
  await button(oldTeacher, '同意转出').click();
  await oldTeacher.getByRole('dialog').getByRole('button', { name: '同意转出' }).click();
  await expect(oldTeacher.getByRole('row', { name: /陈晨.*已转学/ })).toBeVisible();
  await oldTeacher.getByRole('link', { name: '陈晨' }).click();
  await expect(oldTeacher.getByText('该学生已转学')).toBeVisible();
  await expect(oldTeacher.getByRole('heading', { name: earlier.name })).toBeVisible();
  await expect(button(oldTeacher, '打印')).toBeVisible();
  await expect(button(oldTeacher, '更正姓名或号码')).toBeHidden();

  await visit(newTeacher, '成绩');
  await expect(newTeacher.getByRole('row', { name: /^陈晨/ })).toContainText('82');

  // It was the wrong child after all, and an administrator moves him back.
  const admin = await open(await school.adminLink(`/students/${student_id}`));
  await button(admin, '办理转学').click();
  await admin.getByLabel('转入学校').selectOption(String(school.id));
  await admin.getByLabel('一同转走的成绩').selectOption({ label: school.campaignName });
  await admin.getByLabel('转入班级').fill('8A');
  await admin.getByRole('dialog').getByRole('button', { name: '办理转学' }).click();
  await expect(admin.locator('.page-header')).toContainText('初二 · 8A');
});

test('the report card flags an event that does not apply after a correction of sex', async ({ open, school }) => {
  const student_id = await school.enrol('周舟', completeResults);
  const route = '/v1/campaigns/{campaign_id}/scorecards/{student_id}';
  const params = { path: { campaign_id: school.campaignId, student_id } };
  const { revision } = await unwrap(school.api.GET(route, { params }));
  const { consistency_token } = await unwrap(
    school.api.PATCH(route, { params, body: { revision, sex: 'SEX_FEMALE', reason: '性别有误' } }),
  );
  await unwrap(
    school.api.GET('/v1/students/{student_id}/history', {
      params: { path: { student_id: String(student_id) }, query: { consistency_token } },
    }),
  );
  const page = await open(await school.teacherLink(`/students/${student_id}`));
  await expect(page.getByRole('listitem').filter({ hasText: '不计分' }).getByRole('heading')).toHaveText([/引体向上/, /1000/]);
});
