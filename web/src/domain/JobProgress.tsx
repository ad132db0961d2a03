import { ApiError } from '../api/client';
import { cancelJob, hasEnded } from '../api/jobs';
import type { Job, JobState } from '../generated/api';
import { t, word } from '../i18n';
import { number } from '../i18n/format';
import { ActionButton } from '../ui/dialogs';
import { Badge } from '../ui/layout';
import { Failure, type Tone } from '../ui/states';

const tones: Partial<Record<JobState, Tone>> = {
  JOB_STATE_RUNNING: 'info',
  JOB_STATE_SUCCEEDED: 'success',
  JOB_STATE_FAILED: 'danger',
};

export function JobBadge({ job }: { job: Job }) {
  return <Badge tone={tones[job.state]}>{t(`job.${job.state}`)}</Badge>;
}

/** How far a job has come, with a way to stop it. Nothing once it has ended. */
export function JobProgress({ job }: { job: Job }) {
  if (hasEnded(job)) return null;
  const done = Number(job.progress?.done ?? 0);
  const total = Number(job.progress?.total ?? 0);
  const stage =
    job.state === 'JOB_STATE_RUNNING' && job.progress?.stage ? word('stage', job.progress.stage) : t(`job.${job.state}`);
  return (
    <div className="stack">
      <div className="job-progress">
        <label>
          <span role="status">{stage}</span>
          {total > 0 && <span className="muted">{`${number(done)} / ${number(total)}`}</span>}
          <progress max={total || 1} value={total > 0 ? done : undefined} />
        </label>
        <ActionButton label={t('job.stop')} disabled={job.cancel_requested} action={() => cancelJob(job.id)} />
      </div>
      <Failure error={job.error && ApiError.of(job.error)} />
    </div>
  );
}
