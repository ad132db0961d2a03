import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'wouter';
import { api, ApiError, downloadOptions, fetchAllPages, saveFile, unwrap } from '../../api/client';
import { Findings } from '../../domain/Findings';
import type { ColumnMeaning, ImportDetails, Job, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { ActionButton } from '../../ui/buttons';
import { Card } from '../../ui/layout';
import { ErrorNotice, Notice, WithQuery } from '../../ui/states';
import { Candidates } from './Candidates';
import { Changes } from './Changes';
import { ColumnNotices } from './ColumnNotices';
import { Confirmation } from './Confirmation';
import { countRows, Counts } from './Counts';
import { DryRunFindings } from './DryRunFindings';
import { FileWarnings, looksLikeWrongFile } from './FileWarnings';
import { HeldRows } from './HeldRows';
import { resultsUrl } from './jobUrl';
import { Problems } from './Problems';
import { Questions } from './Questions';
import { isReverted, RevertButton, RevertedNotice } from './Revert';
import { Schools } from './Schools';
import { Sheets } from './Sheets';
import type { Answers } from './upload';

/** The actions on a dry run. They exist only while the page still has the file in memory. */
export interface DryRunActions {
  answers: Answers;
  /** Repeats the dry run with some answers changed. */
  repeat: (changes: Answers) => void;
  /** Repeats the dry run of every chosen file, after the school's saved mappings have changed. */
  repeatForAllFiles: () => void;
  /** Imports the file for real. It is missing if the file is one of several, which are confirmed together. */
  confirm?: () => void;
}

export interface OutcomeProps {
  standard: Standard;
  dryRunActions?: DryRunActions;
  busy: boolean;
  isOneOfSeveral: boolean;
  /** Goes back to the other files, or else to the choice of a file. */
  onLeave: () => void;
}

async function fetchFindings(job_id: string) {
  const path = { job_id };
  let meanings: ColumnMeaning[] = [];
  const [sheets, problems] = await Promise.all([
    fetchAllPages(
      (query) => api.GET('/v1/imports/{job_id}/sheets', { params: { path, query } }),
      (page) => {
        meanings = page.meanings;
        return page.sheets;
      },
    ),
    fetchAllPages(
      (query) => api.GET('/v1/imports/{job_id}/problems', { params: { path, query } }),
      (page) => page.problems,
    ),
  ]);
  return { sheets, meanings, problems };
}

const haveSameEntries = (a: string[], b: string[]) => a.length === b.length && a.every((entry) => b.includes(entry));

/** Shows what an ended import did, or what its dry run says that it would do. */
export function ImportOutcome({
  job,
  details,
  standard,
  dryRunActions,
  busy,
  isOneOfSeveral,
  onLeave,
}: OutcomeProps & { job: Job; details: ImportDetails }) {
  const path = { job_id: job.id };
  const findings = useQuery({
    queryKey: ['importFindings', job.id],
    queryFn: () => fetchFindings(job.id),
    staleTime: Infinity,
    enabled: job.state !== 'JOB_STATE_CANCELLED',
  });
  // Columns and picks come several at a time, so they wait here until the user asks for the next check.
  const checked = { mapping: dryRunActions?.answers.mapping ?? [], picks: dryRunActions?.answers.picks ?? [] };
  const [changes, setChanges] = useState<Partial<typeof checked>>({});
  const draft = { ...checked, ...changes };
  const hasChanges = !haveSameEntries(draft.mapping, checked.mapping) || !haveSameEntries(draft.picks, checked.picks);
  const repeat = (answers: Answers) => busy || dryRunActions?.repeat({ ...draft, ...answers });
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
  const needsAnswer = dryRunActions && findings.data?.problems.some(({ option, candidates }) => option || candidates.length > 0);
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
            <button
              type="button"
              className={isOneOfSeveral && dryRun ? 'primary' : undefined}
              disabled={isOneOfSeveral && hasChanges}
              onClick={onLeave}
            >
              {t(isOneOfSeveral ? 'files.back' : 'import.chooseAnother')}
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
        {hasRows && (
          <Counts imports={[details]} dryRun={dryRun} rowsNote={rowsInFile > 0 && t('import.ofRows', { count: rowsInFile })} />
        )}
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
        {findings.data && !reverted && (
          <ColumnNotices
            job={job}
            details={details}
            dryRunActions={dryRunActions && { ...dryRunActions, repeat }}
            {...findings.data}
          />
        )}
        {dryRunActions && findings.data && (
          <Candidates
            problems={findings.data.problems}
            checked={checked.picks}
            draft={draft.picks}
            onChange={(picks) => setChanges({ ...changes, picks })}
            onClear={() => repeat({ picks: [] })}
          />
        )}
        <DryRunFindings job={job} details={details} />
        <Schools job={job} details={details} />
        {(succeeded || !dryRun) && <Changes jobId={job.id} details={details} items={standard.items} />}
        {dryRunActions && findings.data && (
          <Questions
            dryRunActions={{ ...dryRunActions, repeat }}
            busy={busy}
            details={details}
            standard={standard}
            {...findings.data}
          />
        )}
        {dryRunActions?.confirm && succeeded && details.rows_accepted > 0 && (
          <Confirmation
            checks={[details]}
            label={t('import.confirm', { count: details.rows_accepted })}
            disabledReason={hasChanges && t('import.checkAgainFirst')}
            busy={busy}
            onConfirm={dryRunActions.confirm}
          />
        )}
      </Card>
      {!dryRun && !reverted && details.rows_accepted > 0 && job.school_id > 0 && (
        <Findings campaignId={job.campaign_id} schoolId={job.school_id} />
      )}
      {job.state !== 'JOB_STATE_CANCELLED' && (
        <WithQuery query={findings}>
          {({ sheets, meanings, problems }) => (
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
              <Sheets
                sheets={sheets}
                items={standard.items}
                editor={
                  dryRunActions && {
                    meanings,
                    checked: checked.mapping,
                    draft: draft.mapping,
                    isRemembered: !details.options?.all_schools,
                    onChange: (mapping) => setChanges({ ...changes, mapping }),
                  }
                }
              />
            </>
          )}
        </WithQuery>
      )}
      {dryRunActions && hasChanges && (
        <div className="unchecked-changes">
          <span role="status">{t('import.uncheckedChanges')}</span>
          <div className="actions">
            <button type="button" className="quiet" onClick={() => setChanges({})}>
              {t('import.discardChanges')}
            </button>
            <button type="button" className="primary" aria-busy={busy} onClick={() => repeat({})}>
              {t('question.checkAgain')}
            </button>
          </div>
        </div>
      )}
    </>
  );
}
