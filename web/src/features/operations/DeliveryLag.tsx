import { t } from '../../i18n';
import { unique } from '../../lib/unique';
import { Badge, Card } from '../../ui/layout';
import { Table } from '../../ui/Table';
import { age, useStatus } from './status';

/** How far each copy lags behind each shard. */
export function Delivery() {
  const status = useStatus().data;
  if (!status) return null;
  const { backlogs, read_time } = status;
  return (
    <Card title={t('delivery.title')} note={t('delivery.note')}>
      <Table
        stacks
        rows={unique(backlogs.map(({ shard }) => shard))}
        columns={[
          { title: t('database.shard'), cell: (shard) => shard },
          ...unique(backlogs.map(({ destination }) => destination)).map((destination) => ({
            title: t(`destination.${destination}`),
            cell: (shard: string) => {
              const backlog = backlogs.find((each) => each.shard === shard && each.destination === destination);
              if (!backlog || backlog.events === '0') return <Badge tone="success">{t('delivery.current')}</Badge>;
              return (
                <Badge tone="warning">
                  {t('delivery.behind', { count: Number(backlog.events), age: age(backlog.oldest_time, read_time) })}
                </Badge>
              );
            },
          })),
        ]}
      />
    </Card>
  );
}
