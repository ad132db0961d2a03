import { expect } from '@playwright/test';
import { button, cell, completeResults, expectChineseAndNarrow, test, tileValue, unwrap } from './fixtures';

test.use({ expectedErrorStatuses: [409] });

test('a school submits, and its reviewer returns and then approves it', async ({ open, school }) => {
  await school.enrol('Ann', { ...completeResults, pull_ups: 1 });
  await school.enrol('Bo', { height: 160 });
  const path = { campaign_id: school.campaignId };
  await unwrap(school.api.PATCH('/v1/campaigns/{campaign_id}', { params: { path }, body: { deadline: '2015-12-01' } }));
  await unwrap(school.api.POST('/v1/campaigns/{campaign_id}/report:refresh', { params: { path }, body: {} }));

  const teacher = await open(await school.teacherLink('/submissions'));
  const reviewer = await open(await school.adminLink('/submissions'));
  const take = async (page: typeof teacher, step: string) => {
    await button(page, step).click();
    await page.getByRole('dialog').getByRole('button', { name: step, exact: true }).click();
    await expect(page.getByRole('dialog')).toHaveCount(0);
  };
  const visit = (name: string) => teacher.getByRole('navigation').getByRole('link', { name, exact: true }).click();

  await expect(tileValue(reviewer, 'In progress')).toHaveText('1');
  await reviewer.getByLabel('State').selectOption('In progress');
  await expect(reviewer.getByRole('row', { name: school.code })).toContainText(/In progress Overdue.*1 \/ 2/);

  await expect(teacher.getByRole('row', { name: /^Bo/ })).toContainText('Not tested: Weight');
  await expect(teacher.getByText('1 student has a missing item.')).toBeVisible();
  await take(teacher, 'Submit');
  await expect(button(teacher, 'Approve')).toHaveCount(0);
  await visit('Results');
  await expect(teacher.getByText('The school has submitted its results.')).toBeVisible();
  await expect(cell(teacher, 'Bo, Height')).not.toBeEditable();
  await visit('Submissions');
  await teacher.getByRole('link', { name: 'Failed and retaken' }).click();
  await expect(teacher.getByRole('row', { name: /^Ann/ })).toContainText('Pull-ups');
  await expect(teacher.getByText('The school has submitted its results.')).toBeVisible();
  await expect(teacher.getByRole('link', { name: 'Enter a retake' })).toHaveCount(0);
  await visit('Import');
  await expect(teacher.locator('input[type=file]')).toBeDisabled();

  // The school submits again behind the reviewer's back.
  await reviewer.getByRole('link', { name: school.code }).click();
  await button(reviewer, 'Approve').click();
  await visit('Submissions');
  await take(teacher, 'Withdraw');
  await take(teacher, 'Submit');
  await reviewer.getByRole('dialog').getByRole('button', { name: 'Approve' }).click();
  await expect(reviewer.getByRole('alert')).toContainText('has changed since you opened it');
  await button(reviewer, 'Cancel').click();

  await button(reviewer, 'Return').click();
  await reviewer.getByLabel('What should the school correct?').fill('<b>补测</b>');
  await reviewer.getByRole('dialog').getByRole('button', { name: 'Return' }).click();
  await expect(reviewer.getByRole('row', { name: 'Submission 2 was returned' })).toBeVisible();
  await visit('Results');
  await expect(teacher.getByText('Reason: <b>补测</b>')).toBeVisible();
  await expect(cell(teacher, 'Bo, Height')).toBeEditable();

  await take(reviewer, 'Submit');
  await take(reviewer, 'Approve');
  await button(reviewer, '中文').click();
  await expectChineseAndNarrow(reviewer);
  await reviewer.getByRole('link', { name: '返回全部学校' }).click();
  await expect(tileValue(reviewer, '已通过')).toHaveText('1');
  await expectChineseAndNarrow(reviewer);
});
