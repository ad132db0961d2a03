import { api } from '../../api/client';
import { hasEnded } from '../../api/jobs';
import { usePages } from '../../api/queries';
import { JobBadge, JobProgress } from '../../domain/JobProgress';
import { t, word } from '../../i18n';
import { moment } from '../../i18n/format';
import { Card } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { Empty, Loaded } from '../../ui/states';
import { Table } from '../../ui/Table';
import { pollInterval, useCampaignName } from './status';

export function Jobs() {
  const campaignName = useCampaignName();
  const { query, paging } = usePages(
    ['jobs'],
    10,
    (page) => api.GET('/v1/jobs', { params: { query: page } }),
    (page) => page.jobs,
    pollInterval,
  );
  return (
    <Card title={t('jobs.title')}>
      <Loaded query={query}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty title={t('jobs.none')} />
          ) : (
            <Table
              stacks
              rows={rows}
              rowKey={({ id }) => id}
              columns={[
                {
                  title: t('jobs.kind'),
                  cell: (job) => (job.import?.options?.dry_run ? t('jobs.dryRun') : word('kind', job.kind)),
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
                { title: t('time'), cell: (job) => moment(job.create_time) },
              ]}
            />
          )
        }
      </Loaded>
      <Pager paging={paging} />
    </Card>
  );
}
