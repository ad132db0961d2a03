import { api, ApiError, unwrap } from '../../api/client';
import type { ImportDetails, ImportProblem, ImportSheet, Job } from '../../generated/api';
import { t } from '../../i18n';
import { formatList } from '../../i18n/format';
import { unique } from '../../lib/unique';
import { FormButton } from '../../ui/buttons';
import { Notice } from '../../ui/states';
import { isError } from './describeProblem';
import type { DryRunActions } from './ImportOutcome';
import { headerKeyOf } from './mapping';
import { columnsElementId } from './Sheets';

interface Props {
  job: Job;
  details: ImportDetails;
  sheets: ImportSheet[];
  problems: ImportProblem[];
  dryRunActions?: DryRunActions;
}

/** Says at the top of an outcome what the user should know about its columns, which are shown far below. */
export function ColumnNotices({ job, details, sheets, problems, dryRunActions }: Props) {
  const columns = sheets.flatMap(({ tables }) => tables).flatMap((table) => table.columns);
  const namesOf = (chosen: typeof columns) => {
    const names = unique(chosen.map(({ name, header }) => header || name));
    return formatList(names.slice(0, 5)) + (names.length > 5 ? '…' : '');
  };
  const saved = columns.filter(({ mapped_by }) => mapped_by === 'saved');
  const unknown = columns.filter(({ ignored }) => ignored === 'unknown');
  const question = problems.find((problem) => isError(problem) && problem.option === 'columns');
  const suggested = question?.params.columns?.split(',');

  const showColumns = (
    <button type="button" onClick={() => document.getElementById(columnsElementId)?.scrollIntoView({ behavior: 'smooth' })}>
      {t('columns.show')}
    </button>
  );
  const forget = async () => {
    for (const header_key of unique(details.saved_mapping.map(headerKeyOf))) {
      const path = { school_id: job.school_id, header_key };
      await unwrap(api.DELETE('/v1/schools/{school_id}/columnMappings/{header_key}', { params: { path } })).catch(
        (error: unknown) => {
          // Someone else has forgotten it, or an earlier attempt did.
          if (!(error instanceof ApiError && error.reason === 'COLUMN_MAPPING_NOT_FOUND')) throw error;
        },
      );
    }
    dryRunActions?.repeatForAllFiles();
  };
  return (
    <>
      {saved.length > 0 && (
        <Notice>
          <p>{t('columns.savedUsed', { columns: namesOf(saved) })}</p>
          <div className="actions">
            {showColumns}
            {dryRunActions && (
              <FormButton
                label={t('columns.forget')}
                title={t('columns.forgetTitle')}
                submitLabel={t('columns.forgetConfirm')}
                onSubmit={forget}
              >
                <p>{t('columns.forgetNote', { columns: namesOf(saved) })}</p>
              </FormButton>
            )}
          </div>
        </Notice>
      )}
      {dryRunActions?.answers.columns && !question && (
        <Notice tone="warning">
          <p>{t('columns.compare')}</p>
          {showColumns}
        </Notice>
      )}
      {details.mappings_saved > 0 && <Notice tone="success">{t('columns.saved')}</Notice>}
      {dryRunActions && (question ? suggested || columns.length > 0 : unknown.length > 0) && (
        <Notice tone="warning">
          <p>
            {question
              ? t(suggested ? 'columns.suggested' : 'columns.needed')
              : t('columns.unknown', { columns: namesOf(unknown) })}
          </p>
          <div className="actions">
            {suggested && (
              <button type="button" className="primary" onClick={() => dryRunActions.repeat({ columns: suggested })}>
                {t('columns.useSuggested')}
              </button>
            )}
            {columns.length > 0 && showColumns}
          </div>
        </Notice>
      )}
    </>
  );
}
