import { ApiError } from '../api/client';
import { cancelJob, hasEnded } from '../api/jobs';
import type { Job, JobState } from '../generated/api';
import { t, translateName } from '../i18n';
import { formatNumber } from '../i18n/format';
import { ActionButton } from '../ui/buttons';
import { Badge } from '../ui/layout';
import { ErrorNotice, type Tone } from '../ui/states';

const tones: Partial<Record<JobState, Tone>> = {
  JOB_STATE_RUNNING: 'info',
  JOB_STATE_SUCCEEDED: 'success',
  JOB_STATE_FAILED: 'danger',
};

/** The server refuses to stop a job of these kinds once it has begun. */
const unstoppableKinds = ['erasure', 'merge', 'date_correction', 'region_correction', 'region_rename'];

/** A job whose file is still being uploaded is queued, but is not waiting for the server. */
const stateName = (job: Job) =>
  job.state === 'JOB_STATE_QUEUED' && job.progress?.stage === 'receiving' ? t('stage.receiving') : t(`job.${job.state}`);

export function JobBadge({ job }: { job: Job }) {
  return <Badge tone={tones[job.state]}>{stateName(job)}</Badge>;
}

/** Shows a job's progress bar and a button that stops it. Shows nothing once the job has ended. */
export function JobProgress({ job }: { job: Job }) {
  if (hasEnded(job)) return null;
  const done = Number(job.progress?.done ?? 0);
  const total = Number(job.progress?.total ?? 0);
  const stage =
    job.state === 'JOB_STATE_RUNNING' && job.progress?.stage ? translateName('stage', job.progress.stage) : stateName(job);
  return (
    <div className="stack">
      <div className="job-progress">
        <label>
          <span role="status">{stage}</span>
          {total > 0 && <span className="muted">{`${formatNumber(done)} / ${formatNumber(total)}`}</span>}
          <progress max={total || 1} value={total > 0 ? done : undefined} />
        </label>
        {!unstoppableKinds.includes(job.kind) && (
          <ActionButton label={t('job.stop')} disabled={job.cancel_requested} action={() => cancelJob(job.id)} />
        )}
      </div>
      <ErrorNotice error={job.error && ApiError.fromStatus(job.error)} />
    </div>
  );
}
