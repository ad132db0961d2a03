import { expect } from '@playwright/test';
import type { Cluster } from '../src/generated/api';
import { test } from './fixtures';
import { hasCluster } from './server';

const unhealthyCluster: Cluster = {
  configured: true,
  master: '',
  log_position: '31',
  takeovers: '1',
  nodes: [
    {
      name: 'n1',
      group: 'ingest',
      address: 'ch1:9440',
      state: 'NODE_STATE_DOWN',
      problem: '<b>it does not answer in time</b>',
      localized_problem: '<b>it does not answer in time</b>',
    },
    { name: 'n2', group: 'ingest', address: 'ch2:9440', state: 'NODE_STATE_READY', problem: '', localized_problem: '' },
  ],
  shards: [
    {
      number: 0,
      state: 'ANALYTICS_SHARD_STATE_FILLING',
      writer: 'n2',
      pinned_writer: 'n1',
      epoch: '30',
      prefix: 'f/0_a/',
      table: '',
    },
  ],
  schema_jobs: [
    {
      id: '17',
      state: 'SCHEMA_JOB_STATE_ROLLED_BACK',
      shard_count: 2,
      compression: 'COMPRESSION_ZSTD',
      problem: 'a node failed',
      localized_problem: 'a node failed',
      creator: '',
    },
  ],
  retired_prefixes: [],
};

// The test fakes the response of a cluster that is unwell. The tests in e2e/cluster check a real one's.
test('the operations page shows the cluster only if there is one', async ({ school, open }) => {
  const page = await open(await school.adminLink('/schools'));
  const clusterResponse = page.waitForResponse('**/v1/cluster');
  await page.getByRole('link', { name: 'Operations' }).click();
  expect(await (await clusterResponse).json()).toMatchObject({ configured: hasCluster });
  await expect(page.getByRole('heading', { name: 'Lag' })).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Analytics cluster' })).toBeVisible({ visible: hasCluster });
  await expect(page.getByRole('row', { name: /^[ab] Ready ingest/ })).toHaveCount(hasCluster ? 2 : 0);

  await page.route('**/v1/cluster', (route) => route.fulfill({ json: unhealthyCluster }));
  await page.reload();
  await expect(page.getByText('No server is the master.')).toBeVisible();
  await expect(page.getByRole('row', { name: 'n1 Down ingest ch1:9440 <b>it does not answer in time</b>' })).toBeVisible();
  await expect(page.getByRole('row', { name: '0 Filling n2 (pinned to n1) 30 f/0_a/' })).toBeVisible();
  await expect(page.getByRole('row', { name: /17 Rolled back 2 .*a node failed/ })).toBeVisible();
});
