import { api } from '../../api/client';
import { hasEnded } from '../../api/jobs';
import { usePagedQuery } from '../../api/queries';
import { JobBadge, JobProgress } from '../../domain/JobProgress';
import { t, translateName } from '../../i18n';
import { formatTime } from '../../i18n/format';
import { Card } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { pollIntervalMs, useCampaignName } from './status';

export function Jobs() {
  const campaignName = useCampaignName();
  const { query, paging } = usePagedQuery(
    ['jobs'],
    10,
    (page) => api.GET('/v1/jobs', { params: { query: page } }),
    (page) => page.jobs,
    pollIntervalMs,
  );
  return (
    <Card title={t('jobs.title')}>
      <WithQuery query={query}>
        {({ rows }) =>
          rows.length === 0 ? (
            <EmptyState title={t('jobs.none')} />
          ) : (
            <Table
              stackOnPhone
              rows={rows}
              rowKey={({ id }) => id}
              columns={[
                {
                  title: t('jobs.kind'),
                  cell: (job) => (job.import?.options?.dry_run ? t('jobs.dryRun') : translateName('jobKind', job.kind)),
                },
                { title: t('campaign'), cell: (job) => campaignName(job.campaign_id) },
                { title: t('state'), cell: (job) => <JobBadge job={job} /> },
                {
                  title: t('jobs.details'),
                  kind: 'wide',
                  cell: (job) =>
                    hasEnded(job) ? (
                      (job.title || job.error) && (
                        <span>
                          {job.title}{' '}
                          <small className="muted" lang="en">
                            {job.error?.message}
                          </small>
                        </span>
                      )
                    ) : (
                      <JobProgress job={job} />
                    ),
                },
                { title: t('by'), cell: ({ creator }) => creator },
                { title: t('time'), cell: (job) => formatTime(job.create_time) },
              ]}
            />
          )
        }
      </WithQuery>
      <Pager paging={paging} />
    </Card>
  );
}
