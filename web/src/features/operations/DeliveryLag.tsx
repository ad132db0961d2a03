import { t } from '../../i18n';
import { unique } from '../../lib/unique';
import { Badge, Card } from '../../ui/layout';
import { Table } from '../../ui/Table';
import { formatAge, useStatus } from './status';

/** Shows how many events each shard has yet to deliver to each destination. */
export function DeliveryLag() {
  const status = useStatus().data;
  if (!status) return null;
  const { backlogs, read_time } = status;
  return (
    <Card title={t('delivery.title')} note={t('delivery.note')}>
      <Table
        stackOnPhone
        rows={unique(backlogs.map(({ shard }) => shard))}
        columns={[
          { title: t('database.shard'), cell: (shard) => shard },
          ...unique(backlogs.map(({ destination }) => destination)).map((destination) => ({
            title: t(`destination.${destination}`),
            cell: (shard: string) => {
              const backlog = backlogs.find((candidate) => candidate.shard === shard && candidate.destination === destination);
              if (!backlog || backlog.events === '0') return <Badge tone="success">{t('delivery.upToDate')}</Badge>;
              return (
                <Badge tone={backlog.late ? 'danger' : 'warning'}>
                  {t('delivery.behind', { count: Number(backlog.events), age: formatAge(backlog.oldest_time, read_time) })}
                </Badge>
              );
            },
          })),
        ]}
      />
    </Card>
  );
}
