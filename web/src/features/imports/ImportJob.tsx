import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { api, ApiError, downloadOptions, fetchAllPages, saveFile, unwrap } from '../../api/client';
import { hasEnded, useJob } from '../../api/jobs';
import { JobProgress } from '../../domain/JobProgress';
import type { ImportDetails, Job, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { formatNumber } from '../../i18n/format';
import { ActionButton } from '../../ui/buttons';
import { Card, Tile } from '../../ui/layout';
import { ErrorNotice, Notice, WithQuery } from '../../ui/states';
import { Changes } from './Changes';
import { Confirmation } from './Confirmation';
import { FileWarnings, looksLikeWrongFile } from './FileWarnings';
import { HeldRows } from './HeldRows';
import { resultsUrl } from './jobUrl';
import { Problems } from './Problems';
import { Questions } from './Questions';
import { isReverted, RevertButton, RevertedNotice, RevertOutcome } from './Revert';
import { Sheets } from './Sheets';
import type { Answers } from './upload';

/** The actions on a dry run. They exist only while the page still has the file in memory. */
export interface DryRunActions {
  answers: Answers;
  /** Repeats the dry run with other answers. */
  repeat: (answers: Answers) => void;
  /** Imports the file for real. */
  confirm: () => void;
}

interface Props {
  standard: Standard;
  dryRunActions?: DryRunActions;
  busy: boolean;
  onChooseAnotherFile: () => void;
}

/** Shows the progress of an import, a revert or a dry run of either, and then its outcome. */
export function ImportJob({ id, ...props }: Props & { id: string }) {
  return (
    <WithQuery query={useJob(id)}>
      {(job) => {
        if (hasEnded(job) && job.import) return <Outcome job={job} details={job.import} {...props} />;
        if (hasEnded(job) && job.revert)
          return (
            <RevertOutcome
              job={job}
              details={job.revert}
              items={props.standard.items}
              onChooseAnotherFile={props.onChooseAnotherFile}
            />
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

function Outcome({
  job,
  details,
  standard,
  dryRunActions,
  busy,
  onChooseAnotherFile,
}: Props & { job: Job; details: ImportDetails }) {
  const path = { job_id: job.id };
  const findings = useQuery({
    queryKey: ['importFindings', job.id],
    queryFn: async () => {
      const [sheets, problems] = await Promise.all([
        fetchAllPages(
          (query) => api.GET('/v1/imports/{job_id}/sheets', { params: { path, query } }),
          (page) => page.sheets,
        ),
        fetchAllPages(
          (query) => api.GET('/v1/imports/{job_id}/problems', { params: { path, query } }),
          (page) => page.problems,
        ),
      ]);
      return { sheets, problems };
    },
    staleTime: Infinity,
    enabled: job.state !== 'JOB_STATE_CANCELLED',
  });
  const downloadErrors = async () => {
    const file = await unwrap(api.GET('/v1/imports/{job_id}/errorWorkbook', { params: { path }, ...downloadOptions }));
    saveFile(file, `${job.title.replace(/\.\w+$/, '')} ${t('import.errorsFile')}.xlsx`);
  };

  const dryRun = !!details.options?.dry_run;
  const succeeded = job.state === 'JOB_STATE_SUCCEEDED';
  const reverted = isReverted(job);
  // A job that stopped early has counted only the rows that it reached.
  const rowsInFile = succeeded ? countRows(details) : Number(job.progress?.total ?? 0);
  const hasRows = countRows(details) > 0;
  const needsAnswer = dryRunActions && findings.data?.problems.some(({ option }) => option);
  const failure = job.state === 'JOB_STATE_CANCELLED' ? 'stopped' : needsAnswer ? 'needsAnswer' : 'failed';
  const success = details.rows_accepted === 0 ? 'noRowReady' : dryRun ? 'checked' : 'done';
  const title = t(`import.${succeeded ? success : failure}`);
  return (
    <>
      <Card
        title={title}
        note={dryRun ? `${job.title} · ${t('import.nothingSaved')}` : job.title}
        actions={
          <>
            <button type="button" onClick={onChooseAnotherFile}>
              {t('import.chooseAnother')}
            </button>
            <RevertButton job={job} />
            {!dryRun && !reverted && details.rows_accepted > 0 && (
              <Link className="button primary" href={resultsUrl(job)}>
                {t('import.seeResults')}
              </Link>
            )}
          </>
        }
      >
        {reverted ? (
          <RevertedNotice job={job} revertId={details.reverted_by_job_id} />
        ) : (
          <FileWarnings job={job} warnings={details.file_warnings} />
        )}
        {!dryRun && !reverted && looksLikeWrongFile(details.file_warnings) && <p>{t('import.revertIfWrong')}</p>}
        {hasRows && <Counts details={details} dryRun={dryRun} rowsInFile={rowsInFile} />}
        {/* If the whole file was rejected, the list of problems explains why better than the job's error does. */}
        {job.state === 'JOB_STATE_FAILED' && (hasRows || details.error_count === 0) && (
          <ErrorNotice error={job.error && ApiError.fromStatus(job.error)} />
        )}
        {!succeeded && !dryRun && !reverted && details.rows_accepted > 0 && <Notice tone="warning">{t('import.partial')}</Notice>}
        {succeeded && details.sheets_rejected > 0 && (
          <Notice tone="danger">{t('import.sheetsRejected', { count: details.sheets_rejected })}</Notice>
        )}
        {dryRun && !dryRunActions && <Notice>{t('import.chooseAgain')}</Notice>}
        {findings.data && !reverted && <HeldRows job={job} problems={findings.data.problems} />}
        {(succeeded || !dryRun) && <Changes jobId={job.id} details={details} items={standard.items} />}
        {dryRunActions && findings.data && (
          <Questions dryRunActions={dryRunActions} busy={busy} details={details} standard={standard} {...findings.data} />
        )}
        {dryRunActions && succeeded && details.rows_accepted > 0 && (
          <Confirmation details={details} busy={busy} onConfirm={dryRunActions.confirm} />
        )}
      </Card>
      {job.state !== 'JOB_STATE_CANCELLED' && (
        <WithQuery query={findings}>
          {({ sheets, problems }) => (
            <>
              <Problems
                problems={problems}
                details={details}
                items={standard.items}
                action={
                  details.has_error_workbook && (
                    <ActionButton label={t('import.errorWorkbook')} icon="download" action={downloadErrors} />
                  )
                }
              />
              <Sheets sheets={sheets} items={standard.items} />
            </>
          )}
        </WithQuery>
      )}
    </>
  );
}

const countRows = (details: ImportDetails) => details.rows_accepted + details.rows_rejected + details.rows_kept_out;

function Counts({ details, dryRun, rowsInFile }: { details: ImportDetails; dryRun: boolean; rowsInFile: number }) {
  return (
    <dl className="tiles">
      <Tile
        label={t(dryRun ? 'import.rowsReady' : 'import.rowsImported')}
        value={formatNumber(details.rows_accepted)}
        note={rowsInFile > 0 && t('import.ofRows', { count: rowsInFile })}
      />
      <Tile
        label={t('import.rowsRejected')}
        value={formatNumber(details.rows_rejected)}
        tone={details.rows_rejected > 0 ? 'danger' : undefined}
      />
      {details.rows_kept_out > 0 && (
        <Tile label={t('import.rowsKeptOut')} value={formatNumber(details.rows_kept_out)} tone="warning" />
      )}
      <Tile label={t('import.created')} value={formatNumber(details.results_created)} />
      <Tile
        label={t('import.changed')}
        value={formatNumber(details.results_changed)}
        note={t('import.unchanged', { count: details.results_unchanged })}
      />
      {details.results_kept > 0 && <Tile label={t('import.kept')} value={formatNumber(details.results_kept)} tone="warning" />}
    </dl>
  );
}
