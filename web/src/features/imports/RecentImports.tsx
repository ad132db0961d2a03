import { Link } from 'wouter';
import { api } from '../../api/client';
import { usePagedQuery } from '../../api/queries';
import { JobBadge } from '../../domain/JobProgress';
import { pageUrl } from '../../domain/urlParams';
import type { School } from '../../generated/api';
import { t } from '../../i18n';
import { formatNumber, formatTime } from '../../i18n/format';
import { Card } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';

export function RecentImports({ campaign, school, schools }: { campaign: number; school?: number; schools: School[] }) {
  const filter = { kind: 'import', campaign_id: campaign, school_id: school };
  const { query, paging } = usePagedQuery(
    ['jobs', filter],
    10,
    (page) => api.GET('/v1/jobs', { params: { query: { ...page, ...filter } } }),
    (page) => page.jobs.filter((job) => !job.import?.options?.dry_run),
  );
  return (
    <Card title={t('import.recent')}>
      <WithQuery query={query}>
        {({ rows }) =>
          rows.length === 0 ? (
            <EmptyState title={t('import.noRecent')} />
          ) : (
            <Table
              stackOnPhone
              rows={rows}
              columns={[
                {
                  title: t('import.file'),
                  kind: 'wide',
                  cell: (job) => (
                    <Link href={pageUrl('/import', { campaign, school: job.school_id, job: job.id })}>
                      {job.title || t('notGiven')}
                    </Link>
                  ),
                },
                !school && { title: t('school'), cell: (job) => schools.find(({ id }) => id === job.school_id)?.name },
                { title: t('state'), cell: (job) => <JobBadge job={job} /> },
                { title: t('import.rowsImported'), kind: 'number', cell: (job) => formatNumber(job.import?.rows_accepted) },
                { title: t('import.rowsRejected'), kind: 'number', cell: (job) => formatNumber(job.import?.rows_rejected) },
                { title: t('by'), cell: (job) => job.creator },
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
