import { expect } from '@playwright/test';
import { button, demoLink, fullCard, test } from './fixtures';

test('a student sees their own page and not another’s', async ({ open, school, refusals }) => {
  const [own, other] = [await school.enrol('Bo', fullCard), await school.enrol('Chen', fullCard)];
  const page = await open(await school.link('/', { role: 'ROLE_STUDENT', student_id: own }));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Bo');
  await expect(page.getByText('Next: 11 reps for 85 pts')).toBeVisible();
  expect(page.url()).not.toContain('token');

  refusals.push(403);
  await page.goto(new URL(`/students/${other}`, page.url()).href);
  await expect(page.getByRole('alert')).toContainText('You do not have access to this.');
  await expect(page.getByText('Chen')).toBeHidden();
});

test('a link that an admin makes works until it is revoked', async ({ open, refusals }) => {
  const admin = await open(demoLink('ADMIN'));
  await admin.getByRole('link', { name: 'Access' }).click();
  await admin.getByLabel('Role').selectOption('ROLE_ANALYST');
  await button(admin, 'New sign-in link').click();
  const form = admin.getByRole('dialog');
  await form.getByLabel('Holder').fill('North office');
  await form.getByLabel('Role').selectOption('ROLE_ANALYST');
  await form.getByLabel('Region').selectOption('North');
  await button(admin, 'Create').click();
  const link = await admin.getByRole('textbox', { name: 'Sign-in link' }).inputValue();
  await button(admin, 'Close').click();

  const analyst = await open(new URL(link).origin);
  await analyst.getByLabel('Sign-in link or token').fill(link);
  await button(analyst, 'Sign in').click();
  await expect(analyst.getByRole('region', { name: 'Schools compared' }).getByRole('link')).toHaveCount(3);

  refusals.push(401);
  await button(admin, 'Revoke').click();
  await form.getByRole('button', { name: 'Revoke' }).click();
  await expect(form).toBeHidden();
  await analyst.reload();
  await expect(analyst.getByRole('alert')).toContainText('was revoked');
});
