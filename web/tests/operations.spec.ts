import { expect, type Page } from '@playwright/test';
import type { Difference, Job, V1Status } from '../src/generated/api';
import { button, completeResults, test, unwrap, type TestSchool } from './fixtures';

const rowOf = (page: Page, school: TestSchool) =>
  page.getByRole('region', { name: 'Reconciliation' }).getByRole('row', { name: school.campaignName });

/** Opens Operations with the test's campaign as the only one, because the others could push it to a later page. */
async function openOperations(open: (link: string) => Promise<Page>, school: TestSchool) {
  const page = await open(await school.adminLink('/standards'));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Standards');
  await page.route('**/v1/campaigns?*', async (route) => {
    const list = (await (await route.fetch()).json()) as { campaigns: { id: number }[] };
    await route.fulfill({ json: { ...list, campaigns: list.campaigns.filter(({ id }) => id === school.campaignId) } });
  });
  await page.goto(page.url().replace('/standards', '/operations'));
  return page;
}

test('a reconciliation comes into view, and one that did not finish replaces its verdict', async ({ open, school }) => {
  await school.enrol('Bo', completeResults);
  const page = await openOperations(open, school);
  await rowOf(page, school).getByRole('button', { name: 'Check' }).dblclick();
  await expect(page.getByRole('dialog', { name: 'Reconciliation' })).toContainText('Compared 1 scorecard. Differences found: 0.');
  await button(page, 'OK').click();
  await expect(rowOf(page, school)).toContainText('No differences');
  const query = { kind: 'reconcile', campaign_id: school.campaignId };
  expect((await unwrap(school.api.GET('/v1/jobs', { params: { query } }))).jobs).toHaveLength(1);

  // Reconciliations run one at a time, so those of the demo's campaign keep the last one waiting until it is cancelled.
  const ids: string[] = [];
  for (const campaign_id of [1, 1, 1, 1, 1, school.campaignId]) {
    const params = { path: { campaign_id } };
    ids.unshift((await unwrap(school.api.POST('/v1/campaigns/{campaign_id}:reconcile', { params, body: {} }))).id);
  }
  for (const job_id of ids) await school.api.POST('/v1/jobs/{job_id}:cancel', { params: { path: { job_id } }, body: {} });
  await page.reload();
  await expect(rowOf(page, school)).toContainText('Stopped');
  await expect(rowOf(page, school)).not.toContainText('No differences');

  // The API cannot make a job fail, so the server's answer is altered.
  await page.route('**/v1/jobs?kind=reconcile*', async (route) => {
    const { jobs } = (await (await route.fetch()).json()) as { jobs: Job[] };
    const details = [{ '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'SHARD_LOST', metadata: {} }];
    const error = { code: 9, message: 'shard east has lost its data', details };
    await route.fulfill({ json: { jobs: jobs.map((job) => ({ ...job, state: 'JOB_STATE_FAILED', error })) } });
  });
  await page.reload();
  await expect(rowOf(page, school)).toContainText(/Failed.*Shard east has lost its data/);
  await expect(rowOf(page, school)).not.toContainText('No differences');
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});

test('a difference names its student, school and item', async ({ open, school }) => {
  const page = await openOperations(open, school);
  // The API cannot damage a copy. The reconciler's own tests do, and check the names that the server gives.
  await page.route('**/v1/status', async (route) => {
    const status = (await (await route.fetch()).json()) as V1Status;
    const run = { campaign_id: school.campaignId, job_id: '1', found: '1', left: '1' };
    await route.fulfill({ json: { ...status, reconciliations: [run] } });
  });
  const difference: Partial<Difference> = {
    student_id: 7,
    student_name: 'Bo',
    student_no: 'G7',
    school_name: 'Riverside Middle School',
    data_id: '18014398509482761',
    shard_version: '3',
    copy_version: '2',
    item: 'pull_ups',
    destination: 'DESTINATION_ANALYTICS',
    class: 'DIFFERENCE_CLASS_STALE',
  };
  await page.route('**/differences?*', (route) => route.fulfill({ json: { differences: [difference], next_page_token: '' } }));
  await page.reload();
  await button(page, 'Differences').click();
  await expect(page.getByRole('dialog').getByRole('row', { name: 'Bo G7 Riverside Middle School Pull-ups' })).toBeVisible();
  await expect(page.getByText('Version 2; the shard has 3')).toBeInViewport({ ratio: 1 });
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});

test('each problem of the deployment is shown with what to do', async ({ open, school }) => {
  const page = await openOperations(open, school);
  await expect(page.getByText('Free space')).toBeVisible();
  // The API cannot cause these faults. The monitor's own tests do, and check what the server says.
  await page.route('**/v1/status', async (route) => {
    const status = (await (await route.fetch()).json()) as V1Status;
    const hourAgo = new Date(Date.parse(status.read_time ?? '') - 3_600_000).toISOString();
    const json = {
      ...status,
      databases: [{ role: 'shard', name: 'east', up: false, readable: true, localized_problem: 'shard east is read-only' }],
      disks: [{ directory: '/data', free_bytes: String(5 * 2 ** 20), min_free_bytes: String(2 ** 30), low: true }],
      backlogs: [{ shard: 'east', destination: 'DESTINATION_ANALYTICS', events: '2', oldest_time: hourAgo, late: true }],
      due_reports: [{ campaign_id: school.campaignId, due_time: hourAgo, late: true }],
    };
    await route.fulfill({ json });
  });
  await page.reload();
  for (const text of [
    'Shard “east” cannot be written to.',
    'shard east is read-only',
    '/data has 5 MiB free, and needs 1 GiB. Free some space',
    'Analytics is 60 min behind shard “east”.',
    'has waited 60 min for a refresh.',
  ]) {
    await expect(page.getByText(text)).toBeVisible();
  }
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});

test('two presses of Erase send one request, and its job comes into view', async ({ open, school }) => {
  const page = await open(await school.adminLink(`/students/${await school.enrol('Bo', completeResults)}`));
  let requests = 0;
  page.on('request', (request) => (requests += Number(request.url().endsWith(':erase'))));
  await button(page, 'Erase this student').click();
  await page.getByLabel('I understand').check();
  const erase = page.getByRole('dialog').getByRole('button', { name: 'Erase this student' });
  await erase.evaluate((element: HTMLElement) => {
    element.click();
    element.click();
  });
  await expect(page.getByRole('dialog', { name: 'Erasure' })).toContainText('The student is erased');
  expect(requests).toBe(1);
});

test('a double Enter does not confirm the preview that its first half opened', async ({ open, school }) => {
  const page = await open(await school.adminLink('/schools'));
  await page.clock.install();
  await page.getByRole('searchbox').fill(school.code);
  await page.getByRole('row', { name: school.code }).getByRole('button', { name: 'Change the region' }).click();
  const dialog = page.getByRole('dialog');
  const submit = dialog.locator('button.primary');
  await dialog.locator('[name=region]').fill('West');
  await page.clock.pauseAt(Date.now() + 60_000);
  await submit.press('Enter');
  await expect
    .poll(async () => (await page.clock.runFor(1), dialog.getByRole('button', { name: 'Back' }).isVisible()))
    .toBe(true);
  await page.keyboard.press('Enter');
  await page.clock.resume();
  await dialog.getByRole('button', { name: 'Back' }).click();
  const params = { path: { school_id: school.id } };
  expect((await unwrap(school.api.GET('/v1/schools/{school_id}', { params }))).region).toBe('East');
});
