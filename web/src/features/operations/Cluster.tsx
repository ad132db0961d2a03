import { useQuery } from '@tanstack/react-query';
import { api, unwrap } from '../../api/client';
import type { AnalyticsShardState, NodeState, SchemaJobState } from '../../generated/api';
import { t } from '../../i18n';
import { formatTime } from '../../i18n/format';
import { Badge, Card } from '../../ui/layout';
import { Notice, type Tone } from '../../ui/states';
import { Table } from '../../ui/Table';
import { pollIntervalMs } from './status';

type State = NodeState | AnalyticsShardState | SchemaJobState;

const tones: Partial<Record<State, Tone>> = {
  NODE_STATE_READY: 'success',
  NODE_STATE_DOWN: 'danger',
  ANALYTICS_SHARD_STATE_READY: 'success',
  ANALYTICS_SHARD_STATE_NO_WRITER: 'danger',
  SCHEMA_JOB_STATE_SUCCEEDED: 'success',
  SCHEMA_JOB_STATE_ROLLED_BACK: 'danger',
};

const stateBadge = ({ state }: { state: State }) => <Badge tone={tones[state] ?? 'warning'}>{t(`cluster.${state}`)}</Badge>;

const problemText = ({ localized_problem }: { localized_problem: string }) => localized_problem;

const maxSchemaJobsShown = 3;

/** Shows the analytics cluster's nodes, shards and schema jobs. Shows nothing if there is no cluster. */
export function Cluster() {
  const cluster = useQuery({
    queryKey: ['cluster'],
    queryFn: () => unwrap(api.GET('/v1/cluster')),
    refetchInterval: ({ state }) => state.data?.configured !== false && pollIntervalMs,
  }).data;
  if (!cluster?.configured) return null;
  const { master, nodes, shards, schema_jobs } = cluster;
  return (
    <Card title={t('cluster.title')} note={master ? t('cluster.master', { name: master }) : t('cluster.note')}>
      {!master && <Notice tone="warning">{t('cluster.noMaster')}</Notice>}
      {nodes.length === 0 ? (
        <Notice tone="danger">{t('cluster.noNodes')}</Notice>
      ) : (
        <Table
          stackOnPhone
          rows={nodes}
          rowKey={({ name }) => name}
          columns={[
            { title: t('cluster.node'), cell: ({ name }) => name },
            { title: t('cluster.state'), cell: stateBadge },
            { title: t('cluster.group'), cell: ({ group }) => group },
            { title: t('cluster.address'), cell: ({ address }) => address },
            { title: t('reason'), kind: 'wide', cell: problemText },
          ]}
        />
      )}
      {shards.length > 0 && (
        <Table
          stackOnPhone
          rows={shards}
          columns={[
            { title: t('cluster.shard'), cell: ({ number }) => number },
            { title: t('cluster.state'), cell: stateBadge },
            {
              title: t('cluster.writer'),
              cell: ({ writer, pinned_writer: pin }) => (pin ? t('cluster.pinned', { writer, pin }) : writer),
            },
            { title: t('cluster.epoch'), cell: ({ epoch }) => epoch },
            { title: t('cluster.prefix'), kind: 'wide', cell: ({ prefix }) => prefix },
          ]}
        />
      )}
      {schema_jobs.length > 0 && (
        <Table
          stackOnPhone
          rows={schema_jobs.slice(0, maxSchemaJobsShown)}
          rowKey={({ id }) => id}
          columns={[
            { title: t('cluster.job'), cell: ({ id }) => id },
            { title: t('cluster.state'), cell: stateBadge },
            { title: t('cluster.shards'), cell: ({ shard_count }) => shard_count },
            { title: t('time'), cell: ({ create_time }) => formatTime(create_time) },
            { title: t('reason'), kind: 'wide', cell: problemText },
          ]}
        />
      )}
    </Card>
  );
}
