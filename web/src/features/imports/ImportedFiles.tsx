import { useEffect, useState } from 'react';
import { Link } from 'wouter';
import { ApiError } from '../../api/client';
import { hasEnded, useJob, useJobs } from '../../api/jobs';
import { invalidateQueries } from '../../api/queries';
import type { Item, Job } from '../../generated/api';
import { t } from '../../i18n';
import { FormButton } from '../../ui/buttons';
import { Card } from '../../ui/layout';
import { ErrorNotice, Loading } from '../../ui/states';
import { Counts } from './Counts';
import { FileLine } from './FileLine';
import { jobUrl, resultsUrl } from './jobUrl';
import { ImportBadge } from './RecentImports';
import { isReverted, startRevert } from './Revert';

/** Sums up the imports of several files, and offers to revert them all. */
export function ImportedFiles({
  ids,
  items,
  onChooseOtherFiles,
}: {
  ids: string[];
  items: Item[];
  onChooseOtherFiles: () => void;
}) {
  const { jobs, error, retry } = useJobs(ids);
  // The reverts that were started here, by their import's id. An import names its revert only once that has ended.
  const [revertIds, setRevertIds] = useState<Record<string, string>>({});
  const reverts = useJobs(Object.values(revertIds)).jobs;
  const endedReverts = reverts.filter(hasEnded).length;
  useEffect(() => {
    if (endedReverts > 0) void invalidateQueries('job');
  }, [endedReverts]);

  const [first] = jobs;
  if (!first) return error ? <ErrorNotice error={error} retry={retry} /> : <Loading />;
  const standing = jobs.filter((job) => !isReverted(job));
  const importing = jobs.length < ids.length || !jobs.every(hasEnded);
  const reverting = endedReverts < Object.keys(revertIds).length;
  const failed = standing.some(({ state }) => state !== 'JOB_STATE_SUCCEEDED');
  const ended = standing.length === 0 ? 'files.reverted' : failed ? 'files.unfinished' : 'import.done';
  // A revert leaves alone what a later import has written, so the last file is reverted first.
  const revertAll = async () => {
    for (const { id } of [...standing].reverse()) {
      const revert = await startRevert(id, false);
      setRevertIds((earlier) => ({ ...earlier, [id]: revert.id }));
    }
  };
  return (
    <Card
      title={t(importing ? 'files.importing' : reverting ? 'files.reverting' : ended)}
      note={[t('files.count', { count: ids.length }), importing && t('import.runsInBackground')].filter(Boolean).join(' · ')}
      actions={
        <>
          <button type="button" onClick={onChooseOtherFiles}>
            {t('files.chooseOthers')}
          </button>
          {standing.length > 0 && (
            <FormButton
              label={t('files.revertAll')}
              disabled={importing || reverting}
              title={t('files.revertAllTitle', { count: standing.length })}
              submitLabel={t('files.revertAllConfirm')}
              danger
              onSubmit={revertAll}
            >
              <ul className="stack tight">
                {standing.map(({ id, title, import: details }) => (
                  <li key={id}>
                    <strong>{title}</strong>
                    <p className="muted">
                      {t('files.willUndo', {
                        created: details?.results_created ?? 0,
                        changed: details ? details.results_changed + details.results_retaken : 0,
                      })}
                    </p>
                  </li>
                ))}
              </ul>
              <p>{t('files.revertAllNote')}</p>
            </FormButton>
          )}
          {!importing && (
            <Link className="button primary" href={resultsUrl(first)}>
              {t('import.seeResults')}
            </Link>
          )}
        </>
      }
    >
      <ErrorNotice error={error} retry={retry} />
      {(importing || reverting) && <progress />}
      {standing.length > 0 && (
        <Counts
          imports={standing.flatMap((job) => job.import ?? [])}
          dryRun={false}
          rowsNote={t('files.inFiles', { count: standing.length })}
        />
      )}
      <ul className="file-list">
        {jobs.map((job) => {
          const revertId = isReverted(job) ? job.import?.reverted_by_job_id : revertIds[job.id];
          return (
            <FileLine
              key={job.id}
              name={job.title}
              job={job}
              badge={<ImportBadge job={job} />}
              items={items}
              hideFindings={isReverted(job)}
            >
              {revertId && <RevertSummary imported={job} revertId={revertId} />}
            </FileLine>
          );
        })}
      </ul>
    </Card>
  );
}

function RevertSummary({ imported, revertId }: { imported: Job; revertId: string }) {
  const job = useJob(revertId).data;
  if (!job?.revert || !hasEnded(job)) return null;
  const { restored_count: restored, kept_count: kept } = job.revert;
  const succeeded = job.state === 'JOB_STATE_SUCCEEDED';
  return (
    <>
      <p className={succeeded && kept === 0 ? 'muted' : 'warning-text'}>
        {succeeded ? t('summary.revert', { restored, kept }) : t('revert.partial')}{' '}
        <Link href={jobUrl(imported, revertId)}>{t('revert.seeOutcome')}</Link>
      </p>
      <ErrorNotice error={job.error && ApiError.fromStatus(job.error)} />
    </>
  );
}
