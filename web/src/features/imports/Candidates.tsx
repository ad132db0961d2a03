import type { ImportCandidate, ImportProblem } from '../../generated/api';
import { t } from '../../i18n';
import { classLabel } from '../../i18n/format';
import { unique } from '../../lib/unique';
import { Radio } from '../../ui/fields';
import { Pager, usePagedRows } from '../../ui/paging';

interface Props {
  problems: ImportProblem[];
  /** The picks that the file was checked with. */
  checked: string[];
  /** The picks with the user's changes since that check. */
  draft: string[];
  onChange: (draft: string[]) => void;
  onClear: () => void;
}

// A pick is SHEET:ROW:STUDENT_ID.
const rowOf = (pick: string) => pick.slice(0, pick.lastIndexOf(':'));

const describeCandidate = (candidate: ImportCandidate) =>
  [classLabel(candidate), t(`sex.${candidate.sex}`), candidate.national_no || candidate.local_no].join(' · ');

/** Asks which student is meant by each row that has a shared name and no number. Nothing is chosen for the user. */
export function Candidates({ problems, checked, draft, onChange, onClear }: Props) {
  const questions = problems.filter(({ candidates }) => candidates.length > 0);
  const { rows, paging } = usePagedRows(questions, 10);
  const severalSheets = unique(questions.map(({ sheet }) => sheet)).length > 1;
  return (
    <>
      {questions.length > 0 && (
        <div className="needs-answer stack tight">
          <div>
            <h3>{t('picks.title')}</h3>
            <p>{t('picks.note')}</p>
          </div>
          {rows.map(({ sheet, row, params, student_name, candidates }) => {
            const rowKey = rowOf(candidates[0]?.pick ?? '');
            const others = draft.filter((pick) => rowOf(pick) !== rowKey);
            return (
              <fieldset key={rowKey} className="candidates">
                <legend>
                  <strong>{student_name || params.name}</strong>{' '}
                  {[severalSheets && sheet, t('picks.row', { row: String(row) })].filter(Boolean).join(' · ')}
                </legend>
                {candidates.map((candidate) => (
                  <Radio
                    key={candidate.pick}
                    name={rowKey}
                    label={describeCandidate(candidate)}
                    checked={draft.includes(candidate.pick)}
                    onChange={() => onChange([...others, candidate.pick])}
                  />
                ))}
                <Radio
                  name={rowKey}
                  label={t('picks.none')}
                  checked={others.length === draft.length}
                  onChange={() => onChange(others)}
                />
              </fieldset>
            );
          })}
          <Pager paging={paging} />
        </div>
      )}
      {checked.length > 0 && (
        <p className="actions">
          <span className="muted">{t('picks.made', { count: checked.length })}</span>
          <button type="button" className="quiet" onClick={onClear}>
            {t('picks.clear')}
          </button>
        </p>
      )}
    </>
  );
}
