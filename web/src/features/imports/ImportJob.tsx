import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { allPages, answer, api, ApiError, asFile, saveFile } from '../../api/client';
import { hasEnded, useJob } from '../../api/jobs';
import { JobProgress } from '../../domain/JobProgress';
import { addressOf } from '../../domain/urlParams';
import type { ImportDetails, Job, Standard } from '../../generated/api';
import { t } from '../../i18n';
import { number } from '../../i18n/format';
import { ActionButton } from '../../ui/dialogs';
import { Card, Tile } from '../../ui/layout';
import { Failure, Loaded, Notice } from '../../ui/states';
import { Problems } from './Problems';
import { Questions } from './Questions';
import { Sheets } from './Sheets';
import type { Answers } from './upload';

/** What can be done with a dry run whose file is still at hand. */
export interface Check {
  answers: Answers;
  again: (answers: Answers) => void;
  confirm: () => void;
}

interface Props {
  standard: Standard;
  check?: Check;
  busy: boolean;
  onLeave: () => void;
}

/** An import or its dry run: its progress, and then its outcome. */
export function ImportJob({ id, ...props }: Props & { id: string }) {
  return (
    <Loaded query={useJob(id)}>
      {(job) =>
        hasEnded(job) && job.import ? (
          <Outcome job={job} details={job.import} {...props} />
        ) : (
          <Card title={job.title} note={t(job.import?.options?.dry_run ? 'import.nothingSaved' : 'import.mayLeave')}>
            <JobProgress job={job} />
          </Card>
        )
      }
    </Loaded>
  );
}

function Outcome({ job, details, standard, check, busy, onLeave }: Props & { job: Job; details: ImportDetails }) {
  const path = { job_id: job.id };
  const findings = useQuery({
    queryKey: ['findings', job.id],
    queryFn: async () => {
      const [sheets, problems] = await Promise.all([
        allPages(
          (query) => api.GET('/v1/imports/{job_id}/sheets', { params: { path, query } }),
          (page) => page.sheets,
        ),
        allPages(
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
    const file = await answer(api.GET('/v1/imports/{job_id}/errorWorkbook', { params: { path }, ...asFile }));
    saveFile(file, `${job.title.replace(/\.\w+$/, '')} ${t('import.errorsFile')}.xlsx`);
  };

  const dryRun = !!details.options?.dry_run;
  const succeeded = job.state === 'JOB_STATE_SUCCEEDED';
  const wasRead = details.rows_accepted + details.rows_rejected > 0;
  const answerable = check && findings.data?.problems.some(({ option }) => option);
  const ending = job.state === 'JOB_STATE_CANCELLED' ? 'stopped' : answerable ? 'needsAnswer' : 'failed';
  const title = t(`import.${succeeded ? (dryRun ? 'checked' : 'done') : ending}`);
  return (
    <>
      <Card
        title={title}
        note={dryRun ? `${job.title} · ${t('import.nothingSaved')}` : job.title}
        actions={
          <>
            <button type="button" onClick={onLeave}>
              {t('import.another')}
            </button>
            {check && succeeded && details.rows_accepted > 0 && (
              <button type="button" className="primary" aria-busy={busy} onClick={check.confirm}>
                {t('import.confirm', { count: details.rows_accepted })}
              </button>
            )}
            {!dryRun && details.rows_accepted > 0 && (
              <Link className="button primary" href={addressOf('/results', { campaign: job.campaign_id, school: job.school_id })}>
                {t('import.seeResults')}
              </Link>
            )}
          </>
        }
      >
        {wasRead && <Counts details={details} dryRun={dryRun} />}
        {/* A refused file's problems say more than its job's error. */}
        {job.state === 'JOB_STATE_FAILED' && (wasRead || details.error_count === 0) && (
          <Failure error={job.error && ApiError.of(job.error)} />
        )}
        {!succeeded && !dryRun && details.rows_accepted > 0 && <Notice tone="warning">{t('import.partial')}</Notice>}
        {succeeded && details.sheets_rejected > 0 && (
          <Notice tone="danger">{t('import.sheetsRejected', { count: details.sheets_rejected })}</Notice>
        )}
        {dryRun && !check && <Notice>{t('import.chooseAgain')}</Notice>}
        {check && findings.data && (
          <Questions check={check} busy={busy} details={details} standard={standard} {...findings.data} />
        )}
      </Card>
      {job.state !== 'JOB_STATE_CANCELLED' && (
        <Loaded query={findings}>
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
        </Loaded>
      )}
    </>
  );
}

function Counts({ details, dryRun }: { details: ImportDetails; dryRun: boolean }) {
  return (
    <dl className="tiles">
      <Tile
        label={t(dryRun ? 'import.rowsReady' : 'import.rowsImported')}
        value={number(details.rows_accepted)}
        note={t('import.enrolled', { count: details.students_enrolled })}
      />
      <Tile
        label={t('import.rowsRejected')}
        value={number(details.rows_rejected)}
        tone={details.rows_rejected > 0 ? 'danger' : undefined}
      />
      <Tile label={t('import.created')} value={number(details.results_created)} />
      <Tile
        label={t('import.changed')}
        value={number(details.results_changed)}
        note={t('import.unchanged', { count: details.results_unchanged })}
      />
      {details.results_kept > 0 && <Tile label={t('import.kept')} value={number(details.results_kept)} tone="warning" />}
    </dl>
  );
}
