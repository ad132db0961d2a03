import { hasEnded, useJob } from '../../api/jobs';
import { JobProgress } from '../../domain/JobProgress';
import type { Job } from '../../generated/api';
import { t } from '../../i18n';
import { Card } from '../../ui/layout';
import { WithQuery } from '../../ui/states';
import { ImportOutcome, type OutcomeProps } from './ImportOutcome';
import { RevertOutcome } from './Revert';

/** Shows the progress of an import, a revert or a dry run of either, and then its outcome. */
export function ImportJob({ id, ...props }: OutcomeProps & { id: string }) {
  return (
    <WithQuery query={useJob(id)}>
      {(job) => {
        if (hasEnded(job) && job.import) return <ImportOutcome job={job} details={job.import} {...props} />;
        if (hasEnded(job) && job.revert)
          return (
            <RevertOutcome job={job} details={job.revert} items={props.standard.items} onChooseAnotherFile={props.onLeave} />
          );
        return <Progress job={job} />;
      }}
    </WithQuery>
  );
}

function Progress({ job }: { job: Job }) {
  const { revert } = job;
  const title = revert ? t(revert.dry_run ? 'revert.preview' : 'revert.running') : job.title;
  const note = revert
    ? t(revert.dry_run ? 'revert.nothingChanged' : 'revert.runsInBackground')
    : t(job.import?.options?.dry_run ? 'import.nothingSaved' : 'import.runsInBackground');
  return (
    <Card title={title} note={note}>
      <JobProgress job={job} />
    </Card>
  );
}
