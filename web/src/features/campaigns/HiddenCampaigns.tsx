import { useQuery } from '@tanstack/react-query';
import { api, fetchAllPages, unwrap } from '../../api/client';
import { RestoreButton } from '../../domain/deletion';
import { t } from '../../i18n';
import { formatDate } from '../../i18n/format';
import { Card } from '../../ui/layout';
import { ErrorNotice } from '../../ui/states';
import { Table } from '../../ui/Table';

const restore = (campaign_id: number, reason: string) =>
  unwrap(api.POST('/v1/campaigns/{campaign_id}:restore', { params: { path: { campaign_id } }, body: { reason } }));

/** Lists the hidden campaigns, if there are any. */
export function HiddenCampaigns() {
  const { data, error, refetch } = useQuery({
    queryKey: ['campaigns', 'hidden'],
    queryFn: () =>
      fetchAllPages(
        (page) => api.GET('/v1/campaigns', { params: { query: { ...page, show_hidden: true } } }),
        (page) => page.campaigns.filter(({ hidden }) => hidden),
      ),
  });
  if (!data?.length) return <ErrorNotice error={error} retry={refetch} />;
  return (
    <Card title={t('campaigns.hidden')} note={t('delete.hiddenNote')}>
      <Table
        stackOnPhone
        rows={data}
        rowKey={({ id }) => id}
        columns={[
          { title: t('name'), kind: 'wide', cell: ({ name }) => name },
          { title: t('date'), cell: ({ date }) => formatDate(date) },
          {
            title: t('actions'),
            kind: 'actions',
            cell: ({ id, name }) => <RestoreButton name={name} restore={(reason) => restore(id, reason)} />,
          },
        ]}
      />
    </Card>
  );
}
