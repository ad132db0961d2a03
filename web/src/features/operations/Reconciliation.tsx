import { answer, api } from '../../api/client';
import { useCampaigns, usePages } from '../../api/queries';
import type { Campaign, LastReconciliation } from '../../generated/api';
import { t } from '../../i18n';
import { moment } from '../../i18n/format';
import { ActionButton, Dialog, FormButton, Opener } from '../../ui/dialogs';
import { Check } from '../../ui/fields';
import { Badge, Card } from '../../ui/layout';
import { Pager, usePagesOf } from '../../ui/paging';
import { Empty, Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';
import { refetchOperations, useStatus } from './status';

export function Reconciliation() {
  const campaigns = useCampaigns();
  const runs = useStatus().data?.reconciliations;
  const lastOf = (campaign: Campaign) => runs?.find((run) => run.campaign_id === campaign.id);
  const { rows, paging } = usePagesOf(campaigns.data ?? [], 10);
  return (
    <Card title={t('reconcile.title')} note={t('reconcile.note')}>
      <Loaded query={campaigns}>
        {() =>
          rows.length === 0 ? (
            <Empty title={t('campaign.none')} />
          ) : (
            <Table
              stacks
              rows={rows}
              rowKey={({ id }) => id}
              columns={[
                { title: t('campaign'), cell: ({ name }) => name },
                { title: t('reconcile.outcome'), cell: (campaign) => runs && <Outcome run={lastOf(campaign)} /> },
                { title: t('time'), cell: (campaign) => moment(lastOf(campaign)?.end_time) },
                {
                  title: t('actions'),
                  kind: 'actions',
                  cell: (campaign) => <Actions campaign={campaign} run={lastOf(campaign)} />,
                },
              ]}
            />
          )
        }
      </Loaded>
      <Pager paging={paging} />
    </Card>
  );
}

function Outcome({ run }: { run?: LastReconciliation }) {
  if (!run) return <Badge>{t('reconcile.never')}</Badge>;
  if (run.left !== '0') return <Badge tone="danger">{t('reconcile.left', { count: Number(run.left) })}</Badge>;
  return (
    <Badge tone="success">
      {run.found === '0' ? t('reconcile.clean') : t('reconcile.repaired', { count: Number(run.found) })}
    </Badge>
  );
}

function Actions({ campaign, run }: { campaign: Campaign; run?: LastReconciliation }) {
  const reconcile = async (repair: boolean, discard_parked = false) => {
    await answer(
      api.POST('/v1/campaigns/{campaign_id}:reconcile', {
        params: { path: { campaign_id: campaign.id } },
        body: { repair, discard_parked },
      }),
    );
    await refetchOperations();
  };
  const rebuild = async () => {
    await answer(api.POST('/v1/destinations:rebuild', { body: { campaign_id: campaign.id } }));
    await refetchOperations();
  };
  return (
    <>
      {run && run.found !== '0' && (
        <Opener label={t('reconcile.differences')} look="quiet">
          {(close) => <Differences job={run.job_id} campaign={campaign} onClose={close} />}
        </Opener>
      )}
      <ActionButton label={t('reconcile.check')} look="quiet" action={() => reconcile(false)} />
      <FormButton
        label={t('reconcile.repair')}
        look="quiet"
        lead={t('reconcile.repairNote', { name: campaign.name })}
        onSubmit={(field) => reconcile(true, field('discard') !== '')}
      >
        <Check label={t('reconcile.discard')} name="discard" />
      </FormButton>
      <FormButton
        label={t('reconcile.rebuild')}
        look="quiet"
        lead={t('reconcile.rebuildNote', { name: campaign.name })}
        onSubmit={rebuild}
      />
    </>
  );
}

function Differences({ job, campaign, onClose }: { job: string; campaign: Campaign; onClose: () => void }) {
  const { query, paging } = usePages(
    ['differences', job],
    10,
    (page) => api.GET('/v1/jobs/{job_id}/differences', { params: { path: { job_id: job }, query: page } }),
    (page) => page.differences,
  );
  return (
    <Dialog title={t('reconcile.differences')} lead={campaign.name} wide onClose={onClose}>
      <Loaded query={query}>
        {({ rows }) => (
          <Table
            stacks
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
      </Loaded>
      <Pager paging={paging} />
    </Dialog>
  );
}
