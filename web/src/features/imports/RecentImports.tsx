import { useState } from 'react';
import { Link } from 'wouter';
import { api } from '../../api/client';
import { hasEnded } from '../../api/jobs';
import { usePagedQuery } from '../../api/queries';
import { JobBadge } from '../../domain/JobProgress';
import { findSchoolLabel } from '../../domain/schools';
import type { Campaign, Job, School } from '../../generated/api';
import { t } from '../../i18n';
import { dash, formatActor, formatNumber, formatTime } from '../../i18n/format';
import { Checkbox } from '../../ui/fields';
import { Badge, Card } from '../../ui/layout';
import { Pager } from '../../ui/paging';
import { EmptyState, WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { jobUrl } from './jobUrl';
import { isReverted, RevertButton } from './Revert';

const isDryRun = (job: Job) => !!job.import?.options?.dry_run;

function describeSchool({ school_id, import: details }: Job, schools: School[]) {
  if (!details?.options?.all_schools) return findSchoolLabel(schools, school_id);
  return details.school_count > 0 ? t('import.schoolCount', { count: details.school_count }) : t('import.allSchools');
}

export function RecentImports({ campaign, school, schools }: { campaign: Campaign; school?: number; schools: School[] }) {
  const [hideDryRuns, setHideDryRuns] = useState(false);
  const filter = { kind: 'import', campaign_id: campaign.id, school_id: school };
  const { query, paging } = usePagedQuery(
    ['jobs', filter, hideDryRuns],
    10,
    (page) => api.GET('/v1/jobs', { params: { query: { ...page, ...filter } } }),
    (page) => page.jobs.filter((job) => !hideDryRuns || !isDryRun(job)),
  );
  return (
    <Card
      title={t('import.recent')}
      actions={
        <Checkbox
          label={t('import.hideDryRuns')}
          checked={hideDryRuns}
          onChange={(event) => setHideDryRuns(event.target.checked)}
        />
      }
    >
      <WithQuery query={query}>
        {({ rows }) =>
          rows.length === 0 ? (
            <EmptyState title={t('import.noRecent')} />
          ) : (
            <Table
              stackOnPhone
              rows={rows}
              rowKey={({ id }) => id}
              columns={[
                {
                  title: t('import.file'),
                  kind: 'wide',
                  cell: (job) => <Link href={jobUrl(job)}>{job.title || t('notGiven')}</Link>,
                },
                !school && { title: t('school'), cell: (job) => describeSchool(job, schools) },
                { title: t('state'), cell: (job) => <ImportBadge job={job} /> },
                {
                  title: t('import.rowsImported'),
                  kind: 'number',
                  cell: (job) => (isDryRun(job) ? dash : formatNumber(job.import?.rows_accepted)),
                },
                { title: t('import.rowsRejected'), kind: 'number', cell: (job) => formatNumber(job.import?.rows_rejected) },
                { title: t('by'), cell: (job) => formatActor(job.creator) },
                { title: t('time'), cell: (job) => formatTime(job.create_time) },
                !campaign.locked && {
                  title: t('actions'),
                  kind: 'actions',
                  cell: (job) => hasEnded(job) && <RevertButton job={job} variant="quiet" />,
                },
              ]}
            />
          )
        }
      </WithQuery>
      <Pager paging={paging} />
    </Card>
  );
}

export function ImportBadge({ job }: { job: Job }) {
  if (isDryRun(job)) return <Badge>{t('import.onlyChecked')}</Badge>;
  if (isReverted(job)) return <Badge tone="warning">{t('import.reverted')}</Badge>;
  return job.state === 'JOB_STATE_SUCCEEDED' ? <Badge tone="success">{t('import.imported')}</Badge> : <JobBadge job={job} />;
}
