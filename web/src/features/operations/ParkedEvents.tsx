import { answer, api } from '../../api/client';
import { usePages } from '../../api/queries';
import type { ReplayParkedEventsRequest } from '../../generated/api';
import { t } from '../../i18n';
import { moment, number } from '../../i18n/format';
import { ActionButton } from '../../ui/dialogs';
import { Card } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { Loaded, Notice } from '../../ui/states';
import { Table } from '../../ui/Table';
import { pollInterval, refetchOperations, useCampaignName } from './status';

async function replay(body: ReplayParkedEventsRequest) {
  await answer(api.POST('/v1/parked-events:replay', { body }));
  await refetchOperations();
}

export function ParkedEvents() {
  const campaignName = useCampaignName();
  const { query, paging } = usePages(
    ['parked'],
    10,
    (page) => api.GET('/v1/parked-events', { params: { query: page } }),
    (page) => page.events,
    pollInterval,
  );
  return (
    <Card
      title={t('parked.title')}
      note={t('parked.note')}
      actions={!!query.data?.rows.length && <ActionButton label={t('parked.replayAll')} action={() => replay({})} />}
    >
      <Loaded query={query}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Notice tone="success">{t('parked.none')}</Notice>
          ) : (
            <Table
              stacks
              rows={rows}
              rowKey={({ shard, id }) => `${shard}/${id}`}
              columns={[
                { title: t('campaign'), cell: (event) => campaignName(event.campaign_id) },
                { title: t('database.shard'), cell: ({ shard }) => shard },
                { title: t('operations.copy'), cell: (event) => t(`destination.${event.destination}`) },
                { title: t('students'), kind: 'number', cell: (event) => number(event.scorecards) },
                { title: t('time'), cell: (event) => moment(event.park_time) },
                { title: t('reason'), kind: 'wide', cell: ({ problem }) => problem },
                {
                  title: t('actions'),
                  kind: 'actions',
                  cell: ({ shard, id }) => (
                    <ActionButton label={t('parked.replay')} look="quiet" action={() => replay({ shard, event_id: id })} />
                  ),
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
