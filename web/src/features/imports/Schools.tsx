import { Link } from 'wouter';
import { api } from '../../api/client';
import { usePagedQuery } from '../../api/queries';
import { pageUrl } from '../../domain/urlParams';
import type { ImportDetails, Job } from '../../generated/api';
import { t } from '../../i18n';
import { formatNumber } from '../../i18n/format';
import { Pager } from '../../ui/paging';
import { WithQuery } from '../../ui/states';
import { Table } from '../../ui/Table';
import { describeWarning, isMinor } from './FileWarnings';
import { CountWithLines, linesPerPage } from './lines';

/** Shows the counts and the warnings for each school of a file that has several. */
export function Schools({ job, details }: { job: Job; details: ImportDetails }) {
  return (
    details.school_count > 0 && (
      <CountWithLines label={t('import.schools')} count={details.school_count} startsOpen>
        <Lines job={job} dryRun={!!details.options?.dry_run} />
      </CountWithLines>
    )
  );
}

function Lines({ job, dryRun }: { job: Job; dryRun: boolean }) {
  const { query, paging } = usePagedQuery(
    ['importSchools', job.id],
    linesPerPage,
    (page) => api.GET('/v1/imports/{job_id}/schools', { params: { path: { job_id: job.id }, query: page } }),
    (page) => page.schools,
  );
  return (
    <>
      <WithQuery query={query}>
        {({ rows }) => (
          <Table
            stackOnPhone
            rows={rows}
            columns={[
              {
                title: t('school'),
                kind: 'wide',
                cell: ({ school_id, school_name, school_code, warnings }) => (
                  <div>
                    {dryRun ? (
                      school_name
                    ) : (
                      <Link href={pageUrl('/results', { campaign: job.campaign_id, school: school_id })}>{school_name}</Link>
                    )}{' '}
                    <span className="muted help">{school_code}</span>
                    {warnings.map((warning) => (
                      <small key={warning.code} className={isMinor(warning) ? 'warning-text' : 'danger-text'}>
                        {describeWarning(warning)}
                      </small>
                    ))}
                  </div>
                ),
              },
              ...(
                [
                  [dryRun ? 'import.rowsReady' : 'import.rowsImported', 'rows_accepted'],
                  ['import.rowsRejected', 'rows_rejected'],
                  ['import.created', 'results_created'],
                  ['import.changed', 'results_changed'],
                  ...(rows.some((school) => school.results_retaken > 0)
                    ? ([['import.retaken', 'results_retaken']] as const)
                    : []),
                ] as const
              ).map(([title, count]) => ({
                title: t(title),
                kind: 'number' as const,
                cell: (school: (typeof rows)[number]) => formatNumber(school[count]),
              })),
            ]}
          />
        )}
      </WithQuery>
      <Pager paging={paging} />
    </>
  );
}
