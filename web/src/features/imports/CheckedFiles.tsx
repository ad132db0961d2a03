import { hasEnded, useJobs } from '../../api/jobs';
import type { Item, Job } from '../../generated/api';
import { t } from '../../i18n';
import { describeError, joinSentences } from '../../i18n/format';
import { Badge, Card } from '../../ui/layout';
import { ErrorNotice, Notice } from '../../ui/states';
import { addFile, checkFile, importFile, removeFile, type ChosenFile } from './chosenFiles';
import { Confirmation } from './Confirmation';
import { Counts, sumOf } from './Counts';
import { DropZone } from './DropZone';
import { FileLine } from './FileLine';
import { looksLikeWrongFile } from './FileWarnings';
import { appliesToOtherFiles } from './mapping';
import { RetakeChoice } from './RetakeChoice';

const tones = {
  uploading: undefined,
  checking: 'info',
  notSent: 'danger',
  refused: 'danger',
  suspect: 'danger',
  partly: 'warning',
  ready: 'success',
} as const;

type State = keyof typeof tones;

function stateOf(file: ChosenFile, check: Job | undefined): State {
  if (file.uploads > 0) return 'uploading';
  if (file.failure?.retry) return 'notSent';
  if (!check?.import || !hasEnded(check)) return 'checking';
  if (check.state !== 'JOB_STATE_SUCCEEDED' || check.import.rows_accepted === 0) return 'refused';
  if (looksLikeWrongFile(check.import.file_warnings)) return 'suspect';
  return check.import.error_count > 0 ? 'partly' : 'ready';
}

interface Props {
  files: ChosenFile[];
  items: Item[];
  /** True if other files of the same choice have been imported already. */
  areLeftOver: boolean;
  onImported: (job: Job) => void;
  onCancel: () => void;
}

/** Sums up the checks of several files, and imports those that passed with one confirmation. */
export function CheckedFiles({ files, items, areLeftOver, onImported, onCancel }: Props) {
  const { jobs, error, retry } = useJobs(files.flatMap(({ checkJobId }) => checkJobId ?? []));
  const lines = files.map((file) => {
    const check = jobs.find(({ id }) => id === file.checkJobId);
    return { file, check, state: stateOf(file, check) };
  });
  const inState = (...states: State[]) => lines.filter(({ state }) => states.includes(state));
  const importable = inState('ready', 'partly', 'suspect');
  const checks = importable.flatMap(({ check }) => check?.import ?? []);
  const waiting = inState('uploading', 'checking').length;
  const leftOut = inState('refused', 'notSent').length;
  const retakeAnswers = {
    retake: files.every(({ answers }) => answers.retake),
    keep_best: files.every(({ answers }) => answers.keep_best),
  };

  const addFiles = (added: File[]) => {
    const [first] = files;
    const mapping = first?.answers.mapping?.filter(appliesToOtherFiles);
    for (const file of added) {
      const replaces = files.find(({ upload }) => upload.file.name === file.name);
      if (first) void addFile({ ...first.upload, file, answers: { ...retakeAnswers, mapping } }, replaces);
    }
  };
  const confirm = () => {
    for (const { file } of importable) void importFile(file.id).then((job) => job && onImported(job));
  };
  return (
    <Card
      title={t(areLeftOver ? 'files.leftOver' : 'import.checked')}
      note={`${t('files.count', { count: files.length })} · ${t(areLeftOver ? 'files.notSaved' : 'import.nothingSaved')}`}
      actions={
        areLeftOver ? (
          // The other files may have brought the roster that these lacked.
          <button type="button" disabled={waiting > 0} onClick={() => files.forEach(({ id }) => void checkFile(id, {}))}>
            {t('question.checkAgain')}
          </button>
        ) : (
          <button type="button" onClick={onCancel}>
            {t('files.startOver')}
          </button>
        )
      }
    >
      <ErrorNotice error={error} retry={retry} />
      {checks.length > 0 && <Counts imports={checks} dryRun rowsNote={t('files.inFiles', { count: checks.length })} />}
      <ul className="file-list">
        {lines.map(({ file, check, state }) => (
          <FileLine
            key={file.id}
            name={file.upload.file.name}
            job={state === 'uploading' || state === 'notSent' ? undefined : check}
            badge={<Badge tone={tones[state]}>{t(`fileState.${state}`)}</Badge>}
            items={items}
            actions={
              <>
                {file.failure?.retry && (
                  <button type="button" onClick={() => void file.failure?.retry?.()}>
                    {t('retry')}
                  </button>
                )}
                <button type="button" className="quiet" disabled={file.uploads > 0} onClick={() => removeFile(file.id)}>
                  {t('files.remove')}
                </button>
              </>
            }
          >
            {file.failure && (
              <p className="danger-text" role="alert">
                {describeError(file.failure.error).text}
              </p>
            )}
          </FileLine>
        ))}
      </ul>
      {checks.length > 1 && <p className="muted help">{t('files.order')}</p>}
      <DropZone chosenCount={files.length} onFiles={addFiles} />
      <RetakeChoice
        answers={retakeAnswers}
        disabled={waiting > 0}
        onChange={(answers) => files.forEach(({ id }) => void checkFile(id, answers))}
      />
      {leftOut > 0 && (
        <Notice tone="warning">
          {joinSentences([checks.length > 0 && t('files.leftOut', { count: leftOut }), t('files.leftOutAdvice')])}
        </Notice>
      )}
      {checks.length > 0 && (
        <Confirmation
          checks={checks}
          label={t('files.confirm', { files: checks.length, rows: sumOf(checks, 'rows_accepted') })}
          disabledReason={waiting > 0 && t('files.waiting', { count: waiting })}
          busy={false}
          onConfirm={confirm}
        />
      )}
    </Card>
  );
}
