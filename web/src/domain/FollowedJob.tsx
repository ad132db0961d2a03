import { useEffect } from 'react';
import { hasEnded, useJob } from '../api/jobs';
import { invalidateAllQueries } from '../api/queries';
import { onPersonChange } from '../api/session';
import { t } from '../i18n';
import { createStore } from '../lib/store';
import { Dialog } from '../ui/dialogs';
import { Notice, WithQuery } from '../ui/states';
import { JobProgress } from './JobProgress';
import { jobKindLabel, JobSummary, needsAttention } from './JobSummary';

const followedJobId = createStore('');
onPersonChange(() => followedJobId.set(''));

/** Shows a job's progress and outcome in a dialog. Close the form that started the job first. */
export const followJob = (id: string) => followedJobId.set(id);

/** The dialog that `followJob` opens. The shell renders it, because a job may remove the table row that started it. */
export function FollowedJob() {
  const id = followedJobId.useValue();
  return id && <JobDialog key={id} id={id} />;
}

function JobDialog({ id }: { id: string }) {
  const query = useJob(id);
  const ended = !!query.data && hasEnded(query.data);
  useEffect(() => {
    if (ended) void invalidateAllQueries();
  }, [ended]);
  const close = () => {
    followedJobId.set('');
    if (!ended) void invalidateAllQueries();
  };
  return (
    <Dialog title={query.data ? jobKindLabel(query.data) : t('loading')} onClose={close}>
      <WithQuery query={query}>
        {(job) =>
          ended ? (
            <Notice tone={needsAttention(job) ? 'warning' : 'success'}>
              <JobSummary job={job} />
            </Notice>
          ) : (
            <>
              <JobProgress job={job} />
              <p className="muted help">{t('job.continuesInBackground')}</p>
            </>
          )
        }
      </WithQuery>
      <footer>
        <button type="button" className={ended ? 'primary' : undefined} onClick={close}>
          {t(ended ? 'job.acknowledge' : 'job.hide')}
        </button>
      </footer>
    </Dialog>
  );
}
