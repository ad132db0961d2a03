import { Link } from 'wouter';
import { api, unwrap } from '../../api/client';
import { invalidateQueries, useCampaigns, useDefaultCampaignId, usePagedQuery } from '../../api/queries';
import { pageUrl } from '../../domain/urlParams';
import type { Campaign } from '../../generated/api';
import { t } from '../../i18n';
import { formatActor, formatDate, formatTime } from '../../i18n/format';
import { DialogButton, FormButton } from '../../ui/buttons';
import { Dialog, type FieldReader } from '../../ui/dialogs';
import { Input } from '../../ui/fields';
import { Icon } from '../../ui/Icon';
import { Badge, Card, Page } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { DeriveCampaignDialog } from './DeriveCampaignDialog';
import { CreateCampaignDialog, DeleteCampaignDialog, EditCampaignDialog } from './dialogs';
import { HiddenCampaigns } from './HiddenCampaigns';
import { CampaignSource, StoppedRosters } from './origin';
import { RescoreDialog, StoppedRescores } from './rescore';

export function CampaignsPage() {
  const campaigns = useCampaigns();
  const defaultId = useDefaultCampaignId();
  const defaultStandard = campaigns.data?.find(({ id }) => id === defaultId)?.standard;
  return (
    <Page
      title={t('nav.campaigns')}
      subtitle={t('campaigns.subtitle')}
      actions={
        <>
          {(['promotion', 'spotCheck'] as const).map((kind) => (
            <DialogButton key={kind} label={t(`derive.${kind}`)} disabled={!defaultId}>
              {(close) => <DeriveCampaignDialog kind={kind} onClose={close} />}
            </DialogButton>
          ))}
          <DialogButton label={t('campaigns.new')} icon="add" variant="primary">
            {(close) => <CreateCampaignDialog defaultStandard={defaultStandard} onClose={close} />}
          </DialogButton>
        </>
      }
    >
      <StoppedRescores campaigns={campaigns.data ?? []} />
      <StoppedRosters campaigns={campaigns.data ?? []} />
      <Card>
        <WithQuery query={campaigns}>
          {(rows) =>
            rows.length === 0 ? (
              <EmptyState title={t('campaign.none')} />
            ) : (
              <Table
                stackOnPhone
                rows={rows}
                rowKey={({ id }) => id}
                columns={[
                  {
                    title: t('name'),
                    kind: 'wide',
                    cell: (campaign) => (
                      <div>
                        <Link href={pageUrl('/reports', { campaign: campaign.id })}>{campaign.name}</Link>{' '}
                        {campaign.id === defaultId && <Badge tone="info">{t('campaigns.default')}</Badge>}
                        <CampaignSource campaign={campaign} />
                      </div>
                    ),
                  },
                  { title: 'ID', kind: 'number', cell: ({ id }) => id },
                  { title: t('date'), cell: ({ date }) => formatDate(date) },
                  rows.some(({ deadline }) => deadline) && {
                    title: t('submissions.deadline'),
                    cell: ({ deadline }) => deadline && formatDate(deadline),
                  },
                  { title: t('standard'), cell: ({ standard }) => standard },
                  { title: t('state'), cell: ({ locked }) => <LockBadge locked={locked} /> },
                  { title: t('actions'), kind: 'actions', cell: (campaign) => <Actions campaign={campaign} /> },
                ]}
              />
            )
          }
        </WithQuery>
      </Card>
      <HiddenCampaigns />
    </Page>
  );
}

function LockBadge({ locked }: { locked: boolean }) {
  return locked ? (
    <Badge>
      <Icon name="lock" />
      {t('campaigns.locked')}
    </Badge>
  ) : (
    <Badge tone="success">{t('campaigns.open')}</Badge>
  );
}

function Actions({ campaign }: { campaign: Campaign }) {
  const params = { path: { campaign_id: campaign.id } };
  const lockAction = campaign.locked ? 'reopen' : 'lock';
  const toggleLock = async (field: FieldReader) => {
    await unwrap(api.POST(`/v1/campaigns/{campaign_id}:${lockAction}`, { params, body: { reason: field('reason') } }));
    await invalidateQueries('campaigns');
  };
  return (
    <>
      <DialogButton label={t('edit')} variant="quiet">
        {(close) => <EditCampaignDialog campaign={campaign} onClose={close} />}
      </DialogButton>
      <FormButton
        label={t(`campaigns.${lockAction}`)}
        variant="quiet"
        subtitle={t(`campaigns.${lockAction}Note`, { name: campaign.name })}
        onSubmit={toggleLock}
      >
        <Input label={t('optionalReason')} name="reason" maxLength={500} />
      </FormButton>
      <DialogButton label={t('campaigns.rescore')} variant="quiet" disabled={campaign.locked}>
        {(close) => <RescoreDialog campaign={campaign} onClose={close} />}
      </DialogButton>
      <DialogButton label={t('history')} variant="quiet">
        {(close) => <HistoryDialog campaign={campaign} onClose={close} />}
      </DialogButton>
      <DialogButton label={t('delete')} variant="quiet">
        {(close) => <DeleteCampaignDialog campaign={campaign} onClose={close} />}
      </DialogButton>
    </>
  );
}

function HistoryDialog({ campaign, onClose }: { campaign: Campaign; onClose: () => void }) {
  const { query, paging } = usePagedQuery(
    ['campaigns', campaign.id, 'changes'],
    10,
    (page) => api.GET('/v1/campaigns/{campaign_id}/changes', { params: { path: { campaign_id: campaign.id }, query: page } }),
    (page) => page.changes,
  );
  return (
    <Dialog title={t('history')} subtitle={campaign.name} wide onClose={onClose}>
      <WithQuery query={query}>
        {({ rows }) => (
          <Table
            stackOnPhone
            rows={rows}
            columns={[
              { title: t('time'), cell: (change) => formatTime(change.change_time) },
              { title: t('state'), cell: ({ locked }) => <LockBadge locked={locked} /> },
              { title: t('standard'), cell: ({ standard }) => standard },
              { title: t('by'), cell: ({ actor }) => formatActor(actor) },
              { title: t('reason'), kind: 'wide', cell: ({ reason }) => reason },
            ]}
          />
        )}
      </WithQuery>
      <Pager paging={paging} />
    </Dialog>
  );
}
