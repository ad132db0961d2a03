import { api, unwrap } from '../../api/client';
import { useCampaigns, usePagedQuery } from '../../api/queries';
import type { Campaign, LastReconciliation } from '../../generated/api';
import { t } from '../../i18n';
import { formatTime } from '../../i18n/format';
import { ActionButton, DialogButton, FormButton } from '../../ui/buttons';
import { Dialog } from '../../ui/dialogs';
import { Checkbox } from '../../ui/fields';
import { Badge, Card } from '../../ui/layout';
import { Pager, usePagedRows } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { refetchOperations, useStatus } from './status';

export function Reconciliation() {
  const campaigns = useCampaigns();
  const runs = useStatus().data?.reconciliations;
  const lastRunOf = (campaign: Campaign) => runs?.find((run) => run.campaign_id === campaign.id);
  const { rows, paging } = usePagedRows(campaigns.data ?? [], 10);
  return (
    <Card title={t('reconcile.title')} note={t('reconcile.note')}>
      <WithQuery query={campaigns}>
        {() =>
          rows.length === 0 ? (
            <EmptyState title={t('campaign.none')} />
          ) : (
            <Table
              stackOnPhone
              rows={rows}
              rowKey={({ id }) => id}
              columns={[
                { title: t('campaign'), cell: ({ name }) => name },
                { title: t('reconcile.outcome'), cell: (campaign) => runs && <Outcome run={lastRunOf(campaign)} /> },
                { title: t('time'), cell: (campaign) => formatTime(lastRunOf(campaign)?.end_time) },
                {
                  title: t('actions'),
                  kind: 'actions',
                  cell: (campaign) => <Actions campaign={campaign} run={lastRunOf(campaign)} />,
                },
              ]}
            />
          )
        }
      </WithQuery>
      <Pager paging={paging} />
    </Card>
  );
}

function Outcome({ run }: { run?: LastReconciliation }) {
  if (!run) return <Badge>{t('reconcile.neverRun')}</Badge>;
  if (run.left !== '0') return <Badge tone="danger">{t('reconcile.remaining', { count: Number(run.left) })}</Badge>;
  return (
    <Badge tone="success">
      {run.found === '0' ? t('reconcile.noDifferences') : t('reconcile.repaired', { count: Number(run.found) })}
    </Badge>
  );
}

function Actions({ campaign, run }: { campaign: Campaign; run?: LastReconciliation }) {
  const reconcile = async (repair: boolean, discard_parked = false) => {
    await unwrap(
      api.POST('/v1/campaigns/{campaign_id}:reconcile', {
        params: { path: { campaign_id: campaign.id } },
        body: { repair, discard_parked },
      }),
    );
    await refetchOperations();
  };
  const rebuild = async () => {
    await unwrap(api.POST('/v1/destinations:rebuild', { body: { campaign_id: campaign.id } }));
    await refetchOperations();
  };
  return (
    <>
      {run && run.found !== '0' && (
        <DialogButton label={t('reconcile.differences')} variant="quiet">
          {(close) => <DifferencesDialog job={run.job_id} campaign={campaign} onClose={close} />}
        </DialogButton>
      )}
      <ActionButton label={t('reconcile.check')} variant="quiet" action={() => reconcile(false)} />
      <FormButton
        label={t('reconcile.repair')}
        variant="quiet"
        subtitle={t('reconcile.repairNote', { name: campaign.name })}
        onSubmit={(field) => reconcile(true, field('discard') !== '')}
      >
        <Checkbox label={t('reconcile.discard')} name="discard" />
      </FormButton>
      <FormButton
        label={t('reconcile.rebuild')}
        variant="quiet"
        subtitle={t('reconcile.rebuildNote', { name: campaign.name })}
        onSubmit={rebuild}
      />
    </>
  );
}

function DifferencesDialog({ job, campaign, onClose }: { job: string; campaign: Campaign; onClose: () => void }) {
  const { query, paging } = usePagedQuery(
    ['differences', job],
    10,
    (page) => api.GET('/v1/jobs/{job_id}/differences', { params: { path: { job_id: job }, query: page } }),
    (page) => page.differences,
  );
  return (
    <Dialog title={t('reconcile.differences')} subtitle={campaign.name} wide onClose={onClose}>
      <WithQuery query={query}>
        {({ rows }) => (
          <Table
            stackOnPhone
            rows={rows}
            columns={[
              { title: 'data_id', cell: ({ data_id }) => <code>{data_id}</code> },
              { title: t('operations.copy'), cell: ({ destination }) => t(`destination.${destination}`) },
              { title: t('state'), cell: (difference) => t(`difference.${difference.class}`) },
              { title: t('reconcile.shardVersion'), kind: 'number', cell: ({ shard_version }) => shard_version },
              { title: t('reconcile.copyVersion'), kind: 'number', cell: ({ copy_version }) => copy_version },
            ]}
          />
        )}
      </WithQuery>
      <Pager paging={paging} />
    </Dialog>
  );
}
