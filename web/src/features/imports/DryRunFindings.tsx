import { api } from '../../api/client';
import { usePagedQuery } from '../../api/queries';
import { FindingList } from '../../domain/Findings';
import type { ImportDetails, Job } from '../../generated/api';
import { language, t } from '../../i18n';
import { Pager } from '../../ui/paging';
import { WithQuery } from '../../ui/states';
import { CountWithLines } from './lines';

/** Few, so that the button that confirms the import stays in reach. */
const findingsPerPage = 5;

/** Shows the findings that a file's students would be part of after its import. */
export function DryRunFindings({ job, details }: { job: Job; details: ImportDetails }) {
  return (
    details.finding_count > 0 && (
      <CountWithLines label={t('findings.title')} count={details.finding_count} tone="warning" startsOpen>
        <Lines job={job} showSchools={!!details.options?.all_schools} />
      </CountWithLines>
    )
  );
}

function Lines({ job, showSchools }: { job: Job; showSchools: boolean }) {
  const { query, paging } = usePagedQuery(
    ['dryRunFindings', job.id, language.get()],
    findingsPerPage,
    (page) => api.GET('/v1/imports/{job_id}/findings', { params: { path: { job_id: job.id }, query: page } }),
    (page) => page.findings,
  );
  return (
    <>
      <WithQuery query={query}>{({ rows }) => <FindingList findings={rows} showSchools={showSchools} />}</WithQuery>
      <Pager paging={paging} />
    </>
  );
}
