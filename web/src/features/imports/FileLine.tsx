import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, ApiError, unwrap } from '../../api/client';
import { hasEnded } from '../../api/jobs';
import { pageUrl, useUrlParams } from '../../domain/urlParams';
import type { Item, Job } from '../../generated/api';
import { t } from '../../i18n';
import { describeError } from '../../i18n/format';
import { describeCause, isError, isWorthShowing } from './describeProblem';
import { describeWarning, isMinor } from './FileWarnings';

interface Props {
  name: string;
  /** The file's dry run or import, once it is known. */
  job?: Job;
  badge: ReactNode;
  items: Item[];
  hideFindings?: boolean;
  actions?: ReactNode;
  children?: ReactNode;
}

/** One of several files: its name, which opens its outcome, its counts, and the first things that are wrong with it. */
export function FileLine({ name, job, badge, items, hideFindings, actions, children }: Props) {
  const [urlParams] = useUrlParams();
  const url = job && pageUrl('/import', { ...urlParams, job: job.id });
  return (
    <li aria-label={name}>
      <div className="file-name">
        {url ? <Link href={url}>{name}</Link> : <span>{name}</span>} {badge}
      </div>
      <div className="file-facts">
        {job && hasEnded(job) && !hideFindings && <Findings job={job} items={items} />}
        {children}
      </div>
      <div className="file-actions">
        {url && (
          <Link className="button" href={url}>
            {t('files.open')}
          </Link>
        )}
        {actions}
      </div>
    </li>
  );
}

function Findings({ job, items }: { job: Job; items: Item[] }) {
  const details = job.import;
  const problem = useQuery({
    queryKey: ['importFirstProblem', job.id],
    queryFn: () => unwrap(api.GET('/v1/imports/{job_id}/problems', { params: { path: { job_id: job.id } } })),
    select: ({ problems }) => problems.find(isError) ?? problems.find(isWorthShowing),
    staleTime: Infinity,
    enabled: !!details && details.error_count + details.warning_count > 0,
  }).data;
  if (!details) return null;
  const counts = [
    details.rows_accepted > 0 && t('files.rows', { count: details.rows_accepted }),
    details.results_created > 0 && t('files.created', { count: details.results_created }),
    details.results_changed > 0 && t('files.changed', { count: details.results_changed }),
    details.results_retaken > 0 && t('files.retaken', { count: details.results_retaken }),
    details.results_better_kept > 0 && t('files.betterKept', { count: details.results_better_kept }),
    details.rows_rejected > 0 && t('files.rejected', { count: details.rows_rejected }),
    details.finding_count > 0 && t('findings.count', { count: details.finding_count }),
  ].filter((text) => text !== false);
  return (
    <>
      {counts.length > 0 && <p className="muted">{counts.join(' · ')}</p>}
      {details.file_warnings.slice(0, 3).map((warning, i) => (
        <p key={i} className={isMinor(warning) ? 'warning-text' : 'danger-text'}>
          {describeWarning(warning)}
        </p>
      ))}
      {problem && (
        <p className={isError(problem) ? 'danger-text' : 'warning-text'}>
          {[
            problem.row > 0 && t('picks.row', { row: String(problem.row) }),
            problem.student_name,
            problem.header,
            describeCause(problem, items),
          ]
            .filter(Boolean)
            .join(' · ')}
        </p>
      )}
      {job.state === 'JOB_STATE_FAILED' && job.error && details.error_count === 0 && (
        <p className="danger-text">{describeError(ApiError.fromStatus(job.error)).text}</p>
      )}
    </>
  );
}
