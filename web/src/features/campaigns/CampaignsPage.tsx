import { Link, useLocation } from 'wouter';
import { answer, api } from '../../api/client';
import { refetch, useCampaigns, usePages, useStandards } from '../../api/queries';
import { addressOf } from '../../domain/urlParams';
import type { Campaign } from '../../generated/api';
import { t } from '../../i18n';
import { day, moment } from '../../i18n/format';
import { Dialog, FormButton, Opener, type Fields } from '../../ui/dialogs';
import { Input, Select } from '../../ui/fields';
import { Icon } from '../../ui/Icon';
import { Badge, Card, Page } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { Empty, Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';

export function CampaignsPage() {
  const campaigns = useCampaigns();
  const create = async (field: Fields) => {
    await answer(api.POST('/v1/campaigns', { body: { name: field('name'), date: field('date'), standard: field('standard') } }));
    await refetch('campaigns');
  };
  return (
    <Page
      title={t('nav.campaigns')}
      lead={t('campaigns.lead')}
      actions={
        <FormButton label={t('campaigns.new')} icon="add" look="primary" submit={t('create')} onSubmit={create}>
          <Input label={t('name')} name="name" required />
          <Input label={t('date')} hint={t('campaigns.dateHint')} name="date" type="date" required />
          <StandardSelect usual={campaigns.data?.[0]?.standard} />
        </FormButton>
      }
    >
      <Card>
        <Loaded query={campaigns}>
          {(rows) =>
            rows.length === 0 ? (
              <Empty title={t('campaign.none')} />
            ) : (
              <Table
                stacks
                rows={rows}
                rowKey={({ id }) => id}
                columns={[
                  {
                    title: t('name'),
                    kind: 'wide',
                    cell: ({ id, name }) => <Link href={addressOf('/reports', { campaign: id })}>{name}</Link>,
                  },
                  { title: 'ID', kind: 'number', cell: ({ id }) => id },
                  { title: t('date'), cell: ({ date }) => day(date) },
                  { title: t('standard'), cell: ({ standard }) => standard },
                  { title: t('state'), cell: ({ locked }) => <LockBadge locked={locked} /> },
                  { title: t('actions'), kind: 'actions', cell: (campaign) => <Actions campaign={campaign} /> },
                ]}
              />
            )
          }
        </Loaded>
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

function StandardSelect({ usual }: { usual?: string }) {
  return (
    <Loaded query={useStandards()}>
      {(standards) => (
        <Select
          label={t('standard')}
          name="standard"
          defaultValue={usual}
          options={standards.map(({ ref, title }) => [ref, `${ref} ${title}`])}
        />
      )}
    </Loaded>
  );
}

function Actions({ campaign }: { campaign: Campaign }) {
  const [, navigate] = useLocation();
  const params = { path: { campaign_id: campaign.id } };
  const verb = campaign.locked ? 'reopen' : 'lock';
  const rename = async (field: Fields) => {
    await answer(api.PATCH('/v1/campaigns/{campaign_id}', { params, body: { name: field('name') } }));
    await refetch('campaigns');
  };
  const toggle = async (field: Fields) => {
    await answer(api.POST(`/v1/campaigns/{campaign_id}:${verb}`, { params, body: { reason: field('reason') } }));
    await refetch('campaigns');
  };
  const rescore = async (field: Fields) => {
    await answer(
      api.POST('/v1/campaigns/{campaign_id}:rescore', { params, body: { standard: field('standard'), reason: field('reason') } }),
    );
    await refetch('campaigns');
    navigate('/operations');
  };
  const reason = <Input label={t('reason')} name="reason" maxLength={500} />;
  return (
    <>
      <FormButton label={t('campaigns.rename')} look="quiet" submit={t('save')} onSubmit={rename}>
        <Input label={t('name')} name="name" defaultValue={campaign.name} required />
      </FormButton>
      <FormButton
        label={t(`campaigns.${verb}`)}
        look="quiet"
        lead={t(`campaigns.${verb}Note`, { name: campaign.name })}
        onSubmit={toggle}
      >
        {reason}
      </FormButton>
      <FormButton
        label={t('campaigns.rescore')}
        look="quiet"
        lead={t('campaigns.rescoreNote', { name: campaign.name })}
        disabled={campaign.locked}
        onSubmit={rescore}
      >
        <StandardSelect usual={campaign.standard} />
        {reason}
      </FormButton>
      <Opener label={t('history')} look="quiet">
        {(close) => <Changes campaign={campaign} onClose={close} />}
      </Opener>
    </>
  );
}

function Changes({ campaign, onClose }: { campaign: Campaign; onClose: () => void }) {
  const { query, paging } = usePages(
    ['campaigns', campaign.id, 'changes'],
    10,
    (page) => api.GET('/v1/campaigns/{campaign_id}/changes', { params: { path: { campaign_id: campaign.id }, query: page } }),
    (page) => page.changes,
  );
  return (
    <Dialog title={t('history')} lead={campaign.name} wide onClose={onClose}>
      <Loaded query={query}>
        {({ rows }) => (
          <Table
            stacks
            rows={rows}
            columns={[
              { title: t('time'), cell: (change) => moment(change.change_time) },
              { title: t('state'), cell: ({ locked }) => <LockBadge locked={locked} /> },
              { title: t('standard'), cell: ({ standard }) => standard },
              { title: t('by'), cell: ({ actor }) => actor },
              { title: t('reason'), kind: 'wide', cell: ({ reason }) => reason },
            ]}
          />
        )}
      </Loaded>
      <Pager paging={paging} />
    </Dialog>
  );
}
