import { Link, useLocation } from 'wouter';
import { api, unwrap } from '../../api/client';
import { invalidateQueries, useCampaigns, usePagedQuery, useStandards } from '../../api/queries';
import { pageUrl } from '../../domain/urlParams';
import type { Campaign } from '../../generated/api';
import { t } from '../../i18n';
import { formatDate, formatTime } from '../../i18n/format';
import { DialogButton, FormButton } from '../../ui/buttons';
import { Dialog, type FieldReader } from '../../ui/dialogs';
import { Input, Select } from '../../ui/fields';
import { Icon } from '../../ui/Icon';
import { Badge, Card, Page } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';

export function CampaignsPage() {
  const campaigns = useCampaigns();
  const create = async (field: FieldReader) => {
    await unwrap(api.POST('/v1/campaigns', { body: { name: field('name'), date: field('date'), standard: field('standard') } }));
    await invalidateQueries('campaigns');
  };
  return (
    <Page
      title={t('nav.campaigns')}
      subtitle={t('campaigns.subtitle')}
      actions={
        <FormButton label={t('campaigns.new')} icon="add" variant="primary" submitLabel={t('create')} onSubmit={create}>
          <Input label={t('name')} name="name" required />
          <Input label={t('date')} hint={t('campaigns.dateHint')} name="date" type="date" required />
          <StandardSelect defaultStandard={campaigns.data?.[0]?.standard} />
        </FormButton>
      }
    >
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
                    cell: ({ id, name }) => <Link href={pageUrl('/reports', { campaign: id })}>{name}</Link>,
                  },
                  { title: 'ID', kind: 'number', cell: ({ id }) => id },
                  { title: t('date'), cell: ({ date }) => formatDate(date) },
                  { title: t('standard'), cell: ({ standard }) => standard },
                  { title: t('state'), cell: ({ locked }) => <LockBadge locked={locked} /> },
                  { title: t('actions'), kind: 'actions', cell: (campaign) => <Actions campaign={campaign} /> },
                ]}
              />
            )
          }
        </WithQuery>
      </Card>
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

function StandardSelect({ defaultStandard }: { defaultStandard?: string }) {
  return (
    <WithQuery query={useStandards()}>
      {(standards) => (
        <Select
          label={t('standard')}
          name="standard"
          defaultValue={defaultStandard}
          options={standards.map(({ ref, title }) => [ref, `${ref} ${title}`])}
        />
      )}
    </WithQuery>
  );
}

function Actions({ campaign }: { campaign: Campaign }) {
  const [, navigate] = useLocation();
  const params = { path: { campaign_id: campaign.id } };
  const lockAction = campaign.locked ? 'reopen' : 'lock';
  const rename = async (field: FieldReader) => {
    await unwrap(api.PATCH('/v1/campaigns/{campaign_id}', { params, body: { name: field('name') } }));
    await invalidateQueries('campaigns');
  };
  const toggleLock = async (field: FieldReader) => {
    await unwrap(api.POST(`/v1/campaigns/{campaign_id}:${lockAction}`, { params, body: { reason: field('reason') } }));
    await invalidateQueries('campaigns');
  };
  const rescore = async (field: FieldReader) => {
    await unwrap(
      api.POST('/v1/campaigns/{campaign_id}:rescore', { params, body: { standard: field('standard'), reason: field('reason') } }),
    );
    await invalidateQueries('campaigns');
    navigate('/operations');
  };
  const reason = <Input label={t('reason')} name="reason" maxLength={500} />;
  return (
    <>
      <FormButton label={t('campaigns.rename')} variant="quiet" submitLabel={t('save')} onSubmit={rename}>
        <Input label={t('name')} name="name" defaultValue={campaign.name} required />
      </FormButton>
      <FormButton
        label={t(`campaigns.${lockAction}`)}
        variant="quiet"
        subtitle={t(`campaigns.${lockAction}Note`, { name: campaign.name })}
        onSubmit={toggleLock}
      >
        {reason}
      </FormButton>
      <FormButton
        label={t('campaigns.rescore')}
        variant="quiet"
        subtitle={t('campaigns.rescoreNote', { name: campaign.name })}
        disabled={campaign.locked}
        onSubmit={rescore}
      >
        <StandardSelect defaultStandard={campaign.standard} />
        {reason}
      </FormButton>
      <DialogButton label={t('history')} variant="quiet">
        {(close) => <HistoryDialog campaign={campaign} onClose={close} />}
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
              { title: t('by'), cell: ({ actor }) => actor },
              { title: t('reason'), kind: 'wide', cell: ({ reason }) => reason },
            ]}
          />
        )}
      </WithQuery>
      <Pager paging={paging} />
    </Dialog>
  );
}
